"""A mistake gets one message and exit code 2, starts no application, and loses no file."""

import os
import shutil
import sys

import pytest

from instrumenter.errors import WrenchError
from instrumenter.recording.application import find_application
from instrumenter.recording.destination import Destination
from instrumenter.recording.discovery import find_jvm
from instrumenter.recording.launcher_options import jvm_options
from tests.support import default_jdk, make_jar, wrench


@pytest.fixture
def folder(tmp_path, ending_jar, monkeypatch):
    shutil.copy(ending_jar, tmp_path)
    (tmp_path / "old.wrench").write_text("an earlier profile")
    # Python accepts the second pattern and Java the first.
    (tmp_path / "bad.yaml").write_text("include:\n  - '\\p{javaLowerCase}+'\n  - '(?P<name>a)'\n")
    make_jar(tmp_path / "library.jar")
    make_jar(tmp_path / "hollow.jar", manifest={"Main-Class": "com.example.Gone"})
    future = b"\xca\xfe\xba\xbe\0\0\0\x90" + bytes(20)
    make_jar(tmp_path / "new.jar", manifest={"Main-Class": "New"}, files={"New.class": future})
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("app.jar -c bad.yaml -o old.wrench", "bad.yaml, line 3: '(?P<name>a)' is no Java regex"),
        ("app.jar --exclude *.Test", "--exclude: '*.Test' is no Java regex"),
        ("-cp app.jar Ending -o old.wrench", "Did you mean com.example.Ending?"),
        ("-cp app.jar com.example.BadStart$WithoutMain", "Main method not found"),
        ("hollow.jar -o new.wrench", "com.example.Gone is not in hollow.jar"),
        ("new.jar", "needs Java 100"),
        ("app.jar -J-Xnonsense -o old.wrench", "Unrecognized option: -Xnonsense"),
        ("absent.jar", "cannot open the jar absent.jar"),
        ("app.jar -o absent/out.wrench", "cannot write the profile"),
    ],
)
def test_run_refuses(folder, arguments, message):
    before = contents(folder)
    result = wrench("run", *arguments.split(), "--mode", "count", cwd=folder, exit_code=2)
    assert message in result.stderr
    assert result.stderr.startswith("wrench: ")
    assert result.stderr.count("\nwrench: ") == 0
    assert result.stdout == ""
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: find_application("library.jar"), "no Main-Class"),
        (lambda: find_application("bad.yaml"), "is no jar"),
        (lambda: find_application("Main.java"), "neither a jar nor"),
        (lambda: find_application("app.jar", "lib"), "goes with a main class"),
        (lambda: Destination("app.jar", "app"), "exists and is no profile"),
        (lambda: Destination(os.devnull, "app"), "no profile|cannot write"),
        (lambda: Destination("absent/", "app"), "cannot write the profile"),
        (lambda: jvm_options(["Xmx2g"]), "start with a dash"),
        (lambda: jvm_options(["-cp", "lib"]), "--classpath PATH"),
        (lambda: jvm_options(["--add-opens"]), "lacks its value"),
        (lambda: jvm_options(["@absent"]), "argument file absent"),
        (lambda: find_jvm("absent"), "--java-home is absent"),
    ],
)
def test_each_mistake_has_its_message(folder, call, message):
    with pytest.raises(WrenchError, match=message):
        call()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere file names ignore the locale")
def test_an_output_path_that_java_cannot_name(ending_jar, tmp_path):
    command = ["run", ending_jar, "-o", "größe.wrench"]
    result = wrench(*command, cwd=tmp_path, env={"LC_ALL": "C"}, exit_code=2)
    assert "LC_ALL=C.UTF-8" in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_class_path_above_the_classes_gets_the_right_one(classes, tmp_path):
    shutil.copytree(classes, tmp_path / "target" / "classes")
    result = wrench(
        "init", "com.example.Ending", cwd=tmp_path, env={"CLASSPATH": None}, exit_code=2
    )
    assert f"use --classpath {os.path.join('target', 'classes')}" in result.stderr


def test_runs_in_the_same_second_get_files_of_their_own(tmp_path):
    paths = {Destination(tmp_path, "my app").path for _ in range(3)}
    assert len(paths) == 3
    assert all(path.match("my_app-????????-??????*.wrench") for path in paths)


def script(path, text):
    path.parent.mkdir(parents=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.mark.skipif(os.name == "nt", reason="shell scripts stand in for java")
def test_finding_the_jvm(tmp_path, monkeypatch):
    real = default_jdk()
    script(tmp_path / "old/bin/java", "exit 1")
    (tmp_path / "old/release").write_text('JAVA_VERSION="1.8.0_392"\n')
    script(tmp_path / "shims/java", f'exec "{real.tool("java")}" "$@"')

    monkeypatch.setenv("JAVA_HOME", "")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(WrenchError, match="no JVM found"):
        find_jvm()
    monkeypatch.setenv("PATH", str(tmp_path / "shims"))
    assert find_jvm().home == real.home
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "old"))
    with pytest.raises(WrenchError, match="Java 8, which is too old"):
        find_jvm()
    assert find_jvm(real.home).major == real.major
