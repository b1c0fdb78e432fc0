import pytest

from tests.support import compile_program


@pytest.fixture(scope="session")
def steps():
    return compile_program("many", "com.example.Steps", release=8)
