"""`wrench agent` prints a flag that needs nothing but the jar."""

import socket
import zipfile

from instrumenter.config import Config
from instrumenter.recording.portable_flags import quoted_for_jvm, spark_jvm_settings
from tests.many.profiles import calls_by_jvm, load
from tests.support import default_jdk, java, running, wrench


def test_jvms_share_a_folder_with_only_the_jar(steps, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text("{match: method, mode: count, include: 'com\\.example\\.Steps\\.s.{1,3}'}")
    options = ["-c", config, "-o", "all profiles", "--write-jar", tmp_path]
    (flag,) = wrench("agent", *options).stdout.splitlines()
    assert flag.startswith(f"-javaagent:{tmp_path}/wrench-agent.jar=")
    config.unlink()
    command = [default_jdk().tool("java"), flag, *steps.java_arguments]
    bare = {"cwd": tmp_path, "env": {"PATH": "", "PYTHONPATH": None}}
    with running([*command, 20], **bare) as first, running([*command, 30], **bare) as second:
        assert first.communicate(timeout=120) == ("20 steps, null\n", "")
        assert second.communicate(timeout=120) == ("30 steps, null\n", "")
    profile = load(tmp_path / "all profiles")
    assert calls_by_jvm(profile, "Steps") == [20, 30]
    origins = {(row["host"], row["pid"]) for row in profile.rows("jvms")}
    assert origins == {(socket.gethostname(), each.pid) for each in (first, second)}
    with zipfile.ZipFile(tmp_path / "wrench-agent.jar") as jar:
        assert not [name for name in jar.namelist() if name.startswith("org/")]


def test_the_jvm_flags_suit_java_tool_options(steps, java_8, tmp_path):
    (tmp_path / "config.yaml").write_text("jvm_options: ['-Dgreeting=it''s \"me\"']")
    options = ["-c", "config.yaml", "-o", tmp_path / "out", "--write-jar", "my libs/"]
    flags = {"JAVA_TOOL_OPTIONS": wrench("agent", "--jvm-flags", *options, cwd=tmp_path).stdout}
    for jdk in (java_8, default_jdk()):
        assert java(*steps.java_arguments, 2, jdk=jdk, env=flags).stdout == '2 steps, it\'s "me"\n'
    old, new = sorted(load(tmp_path / "out").recordings, key=lambda each: each["started_ms"])
    assert (old["config"]["mode"], new["config"]["mode"]) == ("sample", "adaptive")
    assert "-XX:+DebugNonSafepoints" in new["jvm"]["arguments"]


def test_the_flags_for_spark_let_java_8_start(steps, java_8):
    for flags in spark_jvm_settings(Config()).values():
        result = java(*flags.split(), *steps.java_arguments, 2, jdk=java_8)
        assert result.stdout == "2 steps, null\n"


def test_the_flag_can_name_the_jar_on_another_machine():
    result = wrench("agent", "--jar-at", "/opt/wrench.jar", "-o", "/var/profiles")
    assert result.stdout.startswith("-javaagent:/opt/wrench.jar=folder=/var/profiles,")
    assert result.stderr == ""


def test_write_jar_replaces_only_an_agent(tmp_path):
    (tmp_path / "app.jar").write_text("precious")
    assert "stays" in wrench("agent", "--write-jar", tmp_path / "app.jar", exit_code=2).stderr
    assert (tmp_path / "app.jar").read_text() == "precious"


def test_plain_options_stay_unquoted():
    assert quoted_for_jvm(["-Xmx1g", "-Da=b c"]) == '-Xmx1g "-Da=b c"'
