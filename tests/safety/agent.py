"""Running a program under `java -javaagent`, for tests in which the host is not the point."""

import functools
import re
import time
from urllib.parse import quote

from instrumenter.recording.agent_jar import agent_jar
from tests.support import Run, agent_errors, compile_program, java, maven_jar
from tests.support.cache import scratch_folder
from tests.support.commands import TIMEOUT_SECONDS

OWN_CLASSES = r"hazards\..*"
# Far older than the agent's, so the two would clash if they met.
OLD_ASM = "org.ow2.asm:asm:5.2"


def hazard(name):
    """The program of that name in tests/programs/hazards."""
    return compile_program("hazards", f"hazards.{name}", classpath=[maven_jar(OLD_ASM)])


def agent_flag(output, include=OWN_CLASSES, **options):
    """`options` are the agent's own, so a size is bytes and a time is milliseconds."""
    pairs = [
        (key, each)
        for key, value in {"output": output, "include": include, **options}.items()
        for each in (value if isinstance(value, list) else [value])
    ]
    return f"-javaagent:{agent_jar()}=" + ",".join(f"{k}={quote(str(v))}" for k, v in pairs)


def under_agent(program, *args, jdk=None, jvm=(), verify=True, exit_code=0, **options):
    """Like `tests.support.profile`. An error that the agent swallowed fails the test."""
    path = scratch_folder() / "run.wrench"
    command = [*(["-Xverify:all"] if verify else []), *jvm, *program.java_arguments, *args]
    run = functools.partial(java, jdk=jdk, exit_code=exit_code)
    result = run(agent_flag(path, **options), *command)
    assert path.exists(), f"no profile was written\n{result.stderr}"
    assert not agent_errors(path), agent_errors(path)
    plain = functools.cache(lambda: run(*command))
    return Run(path, result.stdout, result.stderr, result.returncode, plain)


def assert_undisturbed(run):
    plain = run.run_under_java()
    assert (run.stdout, run.stderr) == (plain.stdout, plain.stderr)


def own_stderr(run):
    """Without what the JVM prints under any agent when a class loads into a full heap or stack."""
    return re.sub(r"\*\*\* java.lang.instrument ASSERTION FAILED.*\n", "", run.stderr)


def facts(run):
    """What the program printed as `name: value`, with numbers as numbers."""
    pairs = (line.split(": ", 1) for line in run.stdout.splitlines() if ": " in line)
    return {name: int(value) if value.isdigit() else value for name, value in pairs}


def counts(run):
    """The calls and throws of each method that ran, by its name without `hazards.`."""
    return {
        row["method"].replace("hazards.", ""): (row["calls"], row["thrown"])
        for row in run.rows("methods")
        if row["calls"]
    }


def instances(run):
    """Of the classes that were constructed."""
    counted = (row for row in run.rows("allocations") if not row["under"])
    rows = (row for row in counted if not row["class"].endswith("[]"))
    return {row["class"].replace("hazards.", ""): row["count"] for row in rows}


def notes(run, kind):
    return "\n".join(note["message"] for note in run.recording["notes"] if note["kind"] == kind)


def table(run, name):
    """The rows of a table of the file, as dicts."""
    found = run.raw["tables"][name]
    return [dict(zip(found["columns"], row, strict=True)) for row in found["rows"]]


def snapshot_where(path, condition):
    """Waits for a running JVM to write a profile that meets the condition."""
    deadline = time.monotonic() + TIMEOUT_SECONDS / 5
    while time.monotonic() < deadline:
        if path.exists() and path.stat().st_size:
            copy = scratch_folder() / path.name
            copy.write_bytes(path.read_bytes())
            if condition(run := Run(copy, "", "", None, None)):
                return run
        time.sleep(0.05)
    raise AssertionError(f"{path} never met the condition")
