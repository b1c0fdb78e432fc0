"""Class-data archives and AOT caches, which a JVM with an agent refuses or complains about."""

import pytest

from instrumenter.recording.exec_command import options_for_java
from tests.support import all_jdks, compile_area, java, make_jar, wrench

JDK = all_jdks()[-1]
pytestmark = pytest.mark.skipif(JDK.major < 25, reason="needs a JDK with AOT caches")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archives")
    manifest = {"Main-Class": "com.example.Nothing"}
    make_jar(folder / "app.jar", compile_area("nothing"), manifest=manifest)
    java("-XX:ArchiveClassesAtExit=app.jsa", "-jar", "app.jar", jdk=JDK, cwd=folder)
    return folder


@pytest.mark.parametrize(
    ("command", "options", "inherited"),
    [
        ("run", ["-XX:ArchiveClassesAtExit=new.jsa"], None),
        ("run", ["-Xshare:on", "-XX:SharedArchiveFile=app.jsa"], '"-XX:AOTCache=my app.aot"'),
        ("exec", ["-XX:ArchiveClassesAtExit=new.jsa"], None),
        ("exec", [], '-Da=b "-XX:AOTCache=my app.aot" -XX:AOTMode=on'),
    ],
)
def test_they_are_left_out_with_a_warning(command, options, inherited, folder):
    if command == "run":
        words = ["app.jar", "--java-home", JDK.home, *(f"-J{option}" for option in options)]
    else:
        words = ["--", JDK.tool("java"), *options, "-jar", "app.jar"]
    env = {"JAVA_TOOL_OPTIONS": inherited}
    result = wrench(command, "-q", "--mode", "count", *words, cwd=folder, env=env)
    assert result.stdout == ""
    assert "warning: left out -X" in result.stderr and "no profile" not in result.stderr
    assert not (folder / "new.jsa").exists()


def test_one_inside_a_script_is_named_as_the_cause(folder):
    script = ["sh", "-c", '"$0" -XX:ArchiveClassesAtExit=new.jsa -jar app.jar', JDK.tool("java")]
    said = wrench("exec", "--", *script, cwd=folder, exit_code=1).stderr
    assert "remove the options for class-data archives" in " ".join(said.split())


def test_the_applications_own_arguments_stay():
    assert options_for_java(["java", "-cp", "lib", "Main", "-Xshare:on"]) == ["-cp", "lib"]
    assert options_for_java(["start.sh", "-Xshare:on"]) == []
