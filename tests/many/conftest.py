import os

import pytest

from tests.support import compile_program
from tests.support.jdks import too_old_jdk


@pytest.fixture(scope="session")
def steps():
    return compile_program("many", "com.example.Steps", release=8)


@pytest.fixture(scope="session")
def java_8():
    jdk = too_old_jdk()
    if jdk is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs JDK 8")
    return jdk
