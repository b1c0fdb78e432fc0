import os
import signal

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support import other_jdks  # noqa: E402
from tests.support.jdks import jdk_8  # noqa: E402

# A run in the background ignores these, and so would the processes that tests send them to.
for name in ("SIGINT", "SIGQUIT", "SIGHUP"):
    if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
        signal.signal(getattr(signal, name), lambda *_: None)

# Linux shares the cores among sessions first. So a test's hundreds of threads take only their own
# worker's share, and do not starve a test that runs beside them.
if "PYTEST_XDIST_WORKER" in os.environ and hasattr(os, "setsid") and os.getsid(0) != os.getpid():
    os.setsid()

# The same examples on every run, and no clock to fail on a loaded machine.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", params=other_jdks(), ids=str)
def jdk(request):
    """Runs a test on other JDKs than the default one, which all other tests use."""
    return request.param


@pytest.fixture(scope="session")
def java_8():
    jdk = jdk_8()
    if jdk is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs JDK 8")
    return jdk
