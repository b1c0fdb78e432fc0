import pytest

from tests.support import compile_program


@pytest.fixture(scope="session")
def kiln():
    return compile_program("flight", "com.example.Kiln", release=8)
