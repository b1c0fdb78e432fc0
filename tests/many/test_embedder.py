"""How the Spark plugin starts the agent, on JDKs that Spark itself may not run on."""

from instrumenter.recording.agent_jar import agent_jar
from tests.many.profiles import calls_by_jvm, load
from tests.support import compile_program, java


def test_a_jvm_profiles_itself_twice(jdk, tmp_path):
    program = compile_program("embedded", "Sessions", classpath=[agent_jar()])
    temporary = tmp_path / "temporary files"
    temporary.mkdir()
    options = ["-XX:+EnableDynamicAgentLoading", f"-Djava.io.tmpdir={temporary}"]
    result = java(*options, *program.java_arguments, jdk=jdk, cwd=tmp_path)
    assert (result.stdout, result.stderr) == ("", "")
    assert calls_by_jvm(load(tmp_path), r"\.step\(") == [3, 40]
    assert not list(temporary.iterdir())


def test_a_shutdown_hook_ends_a_recording(tmp_path):
    program = compile_program("embedded", "Hooked", classpath=[agent_jar()])
    arguments = ["-XX:+EnableDynamicAgentLoading", *program.java_arguments]
    result = java(*arguments, cwd=tmp_path, exit_code=3, timeout=120)
    assert (result.stdout, result.stderr) == ("", "")
    (recording,) = load(tmp_path).recordings
    assert recording["state"] == "final"
    assert not {"no-jfr", "jfr-lost"} & {note["kind"] for note in recording["notes"]}
