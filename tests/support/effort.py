"""What the usual run leaves to the thorough one, so that it fits into 20 minutes on two cores."""

import os

from tests.support.jdks import long_term_jdks

THOROUGH = bool(os.environ.get("WRENCH_THOROUGH"))
# For a program that is mostly start-up, where the optimising compiler's work would be in vain.
QUICK_JIT = [] if THOROUGH else ["-XX:TieredStopAtLevel=1"]


def usual_jdks():
    """The oldest and the newest long-term JDK; in a thorough run, those between them too."""
    jdks = long_term_jdks()
    return jdks if THOROUGH else list(dict.fromkeys([jdks[0], jdks[-1]]))
