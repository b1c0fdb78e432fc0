"""What the usual run leaves to the thorough one, so that it fits into 20 minutes on two cores."""

import os

from tests.support.jdks import default_jdk, long_term_jdks

THOROUGH = bool(os.environ.get("WRENCH_THOROUGH"))
# For a program that is mostly start-up, where the optimising compiler's work would be in vain.
QUICK_JIT = [] if THOROUGH else ["-XX:TieredStopAtLevel=1"]


def other_jdks():
    """The long-term JDKs beside the default one: the oldest and the newest, or else all."""
    jdks = [each for each in long_term_jdks() if each != default_jdk()] or [default_jdk()]
    return jdks if THOROUGH else list(dict.fromkeys([jdks[0], jdks[-1]]))
