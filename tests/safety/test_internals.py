"""A JDK whose private fields have changed, imitated by an agent that asks for other names."""

import zipfile

from instrumenter.recording.agent_jar import agent_jar
from tests.safety.agent import agent_flag, counts, hazard, notes
from tests.support import Run, agent_errors, all_jdks, java

DISPENSABLE = [
    *("defaultTimeZone", "carrierThread", "holder", "hooks", "CONTAINER_REGISTRY", "backtrace"),
    *("waiter", "firstReader", "tagSetLevel", "setStackDepth", "availableSettings", "toDisk"),
    *("executeDiagnosticCommand", "getRuntimeArguments", "flushInterval"),
]


def run_without(names, folder, **options):
    jar, path = folder / "agent.jar", folder / "run.wrench"
    found = set()
    with zipfile.ZipFile(agent_jar()) as source, zipfile.ZipFile(jar, "w") as copy:
        for entry in source.namelist():
            content = source.read(entry)
            for name in names if entry.endswith(".class") else ():
                constant = b"\1" + len(name).to_bytes(2, "big") + name.encode()
                if constant in content and name.encode() in _literals(content):
                    found.add(name)
                    content = content.replace(constant, constant[:-1] + b"_")
            copy.writestr(entry, content)
    assert found == set(names)
    flag = agent_flag(path, **options).replace(str(agent_jar()), str(jar))
    program = hazard("Bystander").java_arguments
    result = java(flag, *program, jdk=all_jdks()[-1], stdin="before\n")
    assert result.stdout == "ready\ndone\n"
    return Run(path, result.stdout, result.stderr, 0, None)


def _literals(content):
    """The strings in a class file's constant pool."""
    sizes = {5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}
    pool, at = [None], 10
    while len(pool) < int.from_bytes(content[8:10], "big"):
        tag, number = content[at], int.from_bytes(content[at + 1 : at + 3], "big")
        size = 2 + number if tag == 1 else sizes.get(tag, 4)
        pool += [(tag, number, content[at + 3 : at + 1 + size])] * (2 if tag in (5, 6) else 1)
        at += 1 + size
    return {pool[number][2] for tag, number, _ in pool[1:] if tag == 8}


def test_what_the_agent_can_do_without(tmp_path):
    run = run_without(DISPENSABLE, tmp_path, sampler="jfr")
    assert (run.stderr, agent_errors(run.path)) == ("", [])
    assert counts(run)["Bystander.before()"] == (1, 0)
    assert "turns on the application's own events" in notes(run, "jfr-events")


def test_without_the_recorders_clock_samples_come_from_safepoints(tmp_path):
    run = run_without(["counterTime"], tmp_path, sampler="jfr")
    assert (run.stderr, run.recording["sampling"]["source"]) == ("", "safepoints")


def test_without_what_it_needs_the_agent_steps_aside(tmp_path):
    assert "nothing is recorded" in run_without(["tid"], tmp_path).stderr
    assert "use `locks: contention`" in run_without(["sync"], tmp_path, locks="trace").stderr
