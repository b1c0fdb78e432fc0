import pytest

from tests.support import compile_program


@pytest.fixture(scope="session")
def program():
    return lambda name: compile_program("monitors", f"com.example.{name}")
