import pytest

from tests.support import Program, compile_area, make_jar


@pytest.fixture(scope="session")
def classes():
    return compile_area("launch")


@pytest.fixture(scope="session")
def ending(classes):
    return Program("com.example.Ending", (classes,))


@pytest.fixture(scope="session")
def ending_jar(classes, tmp_path_factory):
    path = tmp_path_factory.mktemp("jar") / "app.jar"
    return make_jar(path, classes, manifest={"Main-Class": "com.example.Ending"})
