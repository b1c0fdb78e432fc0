"""`wrench exec` profiles every JVM below a command, and leaves the command as it was."""

import shlex
import shutil
import signal

import pytest

from instrumenter.recording.agent_jar import agent_jar
from tests.many.profiles import calls, calls_by_jvm, load
from tests.support import ROOT, WRENCH, Jdk, all_jdks, compile_area, default_jdk, running, wrench
from tests.support.commands import execute

STEP = r"Steps\.step"


def java_line(program, *arguments, jdk=None):
    words = [(jdk or default_jdk()).tool("java"), *program.java_arguments, *arguments]
    return shlex.join(map(str, words))


def test_mvn_test(tmp_path):
    project = shutil.copytree(ROOT / "tests/programs/maven_project", tmp_path / "my project")
    result = wrench("exec", "--", "mvn", "--batch-mode", "test", cwd=project)
    assert "Tests run: 2, Failures: 0" in result.stdout
    (folder,) = project.glob("mvn-*")
    profile = load(folder)
    assert len(profile.jvms) == 3
    assert calls(profile, r"Cart\.add\(") == 4300
    assert calls_by_jvm(profile, r"Cart\.add\(") == [300, 4000]
    assert all(row["method"].startswith(("com.shop.", "[")) for row in profile.rows())
    assert [row["requests"] for row in profile.rows("routes")] == [1, 1]
    limits = "--max-increase=statements=0%", "--max-increase=calls=10%"
    gate = wrench("diff", folder, folder, "--per", "request", *limits, "--format", "markdown")
    assert gate.stdout.count("Passed") == 2
    assert "3 JVMs" in result.stderr
    assert "own packages: com.shop.* " in result.stderr
    # What wrench cost so brief a build depends on the machine.
    assert "wrench: warning" not in result.stderr.replace("wrench: warning: wrench added", "")


def test_a_script_with_every_jdk_and_the_users_own_options(steps, java_8, tmp_path):
    lines = [java_line(steps, 10**n, jdk=jdk) for n, jdk in enumerate(all_jdks())]
    lines += ["cd /", java_line(steps, 5, 3, jdk=java_8)]
    folder = tmp_path / """it's a "folder", 100%"""
    own = {"JAVA_TOOL_OPTIONS": "'-Dgreeting=good day' -Xverify:all"}
    # This pattern brings every flag that wrench may add.
    boxes = ["--include", r"com\.example\..*|java\.lang\.Short"]
    command = ["exec", "-o", folder.name, *boxes, "--", "sh", "-c", "\n".join(lines)]
    result = wrench(*command, cwd=tmp_path, env=own, exit_code=3)
    counts = [10**n for n in range(len(all_jdks()))]
    assert result.stdout == "".join(f"{count} steps, good day\n" for count in [*counts, 5])
    assert calls_by_jvm(load(folder), STEP) == counts
    picked_up = result.stderr.splitlines()[: len(counts) + 1]
    assert all(line.startswith("Picked up JAVA_TOOL_OPTIONS") for line in picked_up)
    assert f"{len(counts) + 1} JVMs" in result.stderr


def test_a_module_and_a_source_file_beside_an_earlier_profile(tmp_path):
    (tmp_path / "earlier.wrench").write_bytes(
        (ROOT / "tests/formats/version-1.wrench").read_bytes()
    )
    java = shlex.quote(default_jdk().tool("java"))
    source = shutil.copy(ROOT / "tests/programs/many/com/example/Steps.java", tmp_path / "S 1.java")
    script = (
        f"{java} -p '{compile_area('module')}' -m shop/shop.app.Main & {java} '{source}' 9; wait"
    )
    result = wrench("exec", "-o", tmp_path, "--mode", "count", "sh", "-c", script)
    profile = load(tmp_path)
    assert (calls(profile, r"Main\.serve"), calls(profile, STEP)) == (7, 9)
    assert "2 JVMs" in result.stderr
    assert "also holds 1 profile from before" in result.stderr


def test_a_tool_with_no_code_of_the_users_says_what_to_type():
    result = wrench("exec", "--mode", "count", "--", default_jdk().tool("jar"), "--version")
    assert "found no code of yours" in result.stderr
    assert "--include" in result.stderr


@pytest.mark.parametrize("modules", ["java.base", "java.base,java.instrument"])
def test_a_minimal_jvm_still_runs(steps, tmp_path, modules):
    jlink = next(jdk for jdk in reversed(all_jdks()) if (jdk.home / "jmods").exists()).tool("jlink")
    quick = "-J-XX:TieredStopAtLevel=1"
    execute([jlink, quick, "--add-modules", modules, "--output", tmp_path / "image"])
    agent_jar()  # the image could not build it
    image = Jdk(tmp_path / "image", 0)
    script = ["sh", "-c", java_line(steps, 4, jdk=image)]
    result = wrench("exec", "-q", "-o", tmp_path / "out", *script, env={"JAVA_HOME": image.home})
    assert result.stdout == "4 steps, null\n"
    if "java.instrument" in modules:
        assert calls(load(tmp_path / "out"), STEP) == 4
    else:
        assert "lacks the module java.instrument, so the command runs unprofiled" in result.stderr
        direct = wrench("exec", "--", *shlex.split(script[2]))
        assert (direct.stdout, direct.stderr) == (result.stdout, result.stderr)


def test_a_signal_reaches_the_command(steps, tmp_path):
    java = shlex.split(java_line(steps, 6, "wait"))
    with running([*WRENCH, "exec", "--mode", "count", "-o", tmp_path, "--", *java]) as process:
        assert process.stdout.readline() == "6 steps, null\n"
        process.terminate()
        assert process.wait(120) == 128 + signal.SIGTERM
    profile = load(tmp_path)
    assert (profile.recordings[0]["state"], calls(profile, STEP)) == ("final", 6)


def test_a_command_without_a_jvm_keeps_its_streams_and_code():
    result = wrench("exec", "-q", "--", "sh", "-c", "cat; exit 7", stdin="text", exit_code=7)
    assert result.stdout == "text"
    assert "no profile was written" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--", "no-such-command"], "cannot run no-such-command"),
        (["--", "app.jar"], "wrench run app.jar"),
        (["--", "mvn test"], "separate words"),
        (["-o", "all.wrench", "--", "true"], "must be a folder"),
        (["--include", "*.Cart", "--", "true"], "no Java regex"),
    ],
)
def test_a_mistake_leaves_nothing_behind(tmp_path, arguments, message):
    assert message in wrench("exec", *arguments, cwd=tmp_path, exit_code=2).stderr
    assert not list(tmp_path.iterdir())
