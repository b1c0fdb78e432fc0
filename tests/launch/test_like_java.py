"""`wrench run` gives the application what `java` would."""

import os
import shutil

import pytest

from tests.support import Program, compile_program, make_jar, profile

COUNT = ("--mode", "count")


@pytest.fixture(scope="module")
def mirror_jar(classes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirror") / "größe und mehr"
    folder.mkdir()
    make_jar(folder / "linked.jar", files={"linked.txt": ""})
    manifest = {
        "Main-Class": "com.example.Mirror",
        "Class-Path": "linked.jar",
        "Add-Opens": "java.base/java.lang.ref",
        "Add-Exports": "java.base/jdk.internal.misc",
        "Launcher-Agent-Class": "com.example.Mirror$LauncherAgent",
    }
    drivers = {"META-INF/services/java.sql.Driver": "com.example.Mirror$Driver"}
    return make_jar(folder / "my app.jar", classes, manifest=manifest, files=drivers)


def test_a_jar_sees_no_difference(mirror_jar, jdk, tmp_path):
    (tmp_path / "options").write_text('-Db="two \\\n   words" # -Db=no\n"-Dc=tab\\there"\n-De=x#y')
    run = profile(
        Program(None, (mirror_jar,)),
        args=["", "a b", "--help", "-q", "--", "é😀", "*", "@options"],
        jvm_options=["@options", "--add-opens", "java.base/java.io=ALL-UNNAMED", "-server"],
        env={"JDK_JAVA_OPTIONS": "-Da='one word' -Db=first", "LC_ALL": "C.UTF-8"},
        stdin="piped",
        cwd=tmp_path,
        jdk=jdk,
    )
    run.assert_same_as_java()
    for line in ("stdin piped", "b=two words", "exports true", "launcher agent yes", "driver null"):
        assert f"\n{line}\n" in run.stdout
    assert run.row("methods", "Mirror.main(")["calls"] == 1
    (site,) = run.rows("sites", match="Mirror.main")
    assert len(site["stack"]) == 1


def test_the_c_locale_wildcards_and_tool_options(mirror_jar, tmp_path):
    shutil.copytree(mirror_jar.parent, tmp_path / "lib")
    run = profile(
        Program("com.example.Mirror", ("lib/*", "absent")),
        *COUNT,
        args=["é", os.fsdecode(b"\xff")],
        env={"LC_ALL": None, "LC_CTYPE": None, "LANG": "C", "JAVA_TOOL_OPTIONS": "-Dd=tool"},
        cwd=tmp_path,
    )
    run.assert_same_as_java()
    assert "d=tool" in run.stdout
    assert "LC_CTYPE" not in run.stdout


@pytest.mark.parametrize(
    ("how", "exit_code", "line"),
    [
        ("exit", 7, "hook ran"),
        ("throw", 1, "hook ran"),
        ("handled", 1, "handled java.lang.IllegalStateException: boom on main"),
        ("outlive", 0, "main has ended"),
    ],
)
def test_endings(ending, how, exit_code, line):
    run = profile(ending, *COUNT, args=[how], exit_code=exit_code)
    run.assert_same_as_java()
    assert line in run.stdout
    assert run.recording["state"] == "final"
    assert run.row("methods", "Ending.work(")["calls"] == 2  # one is the hook's


def test_xss_reaches_the_main_thread(ending):
    run = profile(ending, *COUNT, args=["deep"], jvm_options=["-Xss1m", "-Xss64m"])
    assert "reached 200000" in run.stdout


def test_a_failing_initialiser_is_the_applications_own_error(classes):
    profile(Program("com.example.BadStart", (classes,)), *COUNT, exit_code=1).assert_same_as_java()


def test_an_instance_main(jdk):
    if jdk.major < 21:
        pytest.skip("instance main methods came with Java 21")
    preview = ["--enable-preview"] if jdk.major < 25 else []
    run = profile(compile_program("instance_main", "Greeter"), *COUNT, jdk=jdk, jvm_options=preview)
    assert run.stdout == "hello from an instance\n"
