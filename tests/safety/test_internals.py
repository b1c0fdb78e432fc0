"""A JDK whose private fields have changed, imitated by an agent that asks for other names."""

import zipfile

from instrumenter.recording.agent_jar import agent_jar
from tests.safety.agent import agent_flag, hazard, notes
from tests.support import Run, agent_errors, all_jdks, compile_program, java

DISPENSABLE = [
    *("defaultTimeZone", "carrierThread", "holder", "hooks", "CONTAINER_REGISTRY", "backtrace"),
    *("waiter", "firstReader", "tagSetLevel", "setStackDepth", "availableSettings", "toDisk"),
    *("executeDiagnosticCommand", "getRuntimeArguments", "flushInterval"),
    *("getTotalThreadAllocatedBytes", "getDiagnosticCommandMBean", "exclusiveOwnerThread"),
]


def run_without(names, folder, *command, **options):
    jar, path = folder / "agent.jar", folder / "run.wrench"
    found = set()
    with zipfile.ZipFile(agent_jar()) as source, zipfile.ZipFile(jar, "w") as copy:
        for entry in source.namelist():
            content = source.read(entry)
            if entry.endswith(".class"):
                content = _misspelt(content, names, found)
            copy.writestr(entry, content)
    assert found == set(names)
    flag = agent_flag(path, **options).replace(str(agent_jar()), str(jar))
    program = command or hazard("Bystander").java_arguments
    result = java(flag, *program, jdk=all_jdks()[-1], stdin="before\n")
    assert command or result.stdout == "ready\ndone\n"
    return Run(path, result.stdout, result.stderr, 0, None)


def _misspelt(content, names, found):
    """Points those string literals at new texts. A field of the same name keeps the old one."""
    sizes = {5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}
    pool, at = [None], 10
    while len(pool) < int.from_bytes(content[8:10], "big"):
        tag, number = content[at], int.from_bytes(content[at + 1 : at + 3], "big")
        size = 2 + number if tag == 1 else sizes.get(tag, 4)
        pool += [content[at : at + 1 + size], *[b""] * (tag in (5, 6))]
        at += 1 + size
    for index, constant in enumerate(pool[1:], 1):
        text = pool[int.from_bytes(constant[1:], "big")] if constant[:1] == b"\x08" else b""
        if (name := text[3:].decode(errors="replace")) in names:
            found.add(name)
            pool[index] = b"\x08" + len(pool).to_bytes(2, "big")
            pool.append(text[:-1] + b"_")
    return content[:8] + len(pool).to_bytes(2, "big") + b"".join(pool[1:]) + content[at:]


def test_what_the_agent_can_do_without(tmp_path):
    booking = compile_program("virtual", "com.example.Booking", release=21).java_arguments
    options = {"include": r"com\..*", "sampler": "jfr"}
    run = run_without(DISPENSABLE, tmp_path, *booking, "lock", 2, 1, 50, **options)
    assert (run.stderr, agent_errors(run.path)) == ("", [])
    assert run.row("methods", "Booking.book")["calls"] == 2
    assert "does not list all its virtual threads" in run.rows("locks").why_empty
    assert "turns on the application's own events" in notes(run, "jfr-events")


def test_without_the_recorders_clock_samples_come_from_safepoints(tmp_path):
    run = run_without(["counterTime"], tmp_path, sampler="jfr")
    assert (run.stderr, run.recording["sampling"]["source"]) == ("", "safepoints")


def test_without_what_it_needs_the_agent_steps_aside(tmp_path):
    for name in ("tid", "classLoader"):
        assert "nothing is recorded" in run_without([name], tmp_path).stderr
    assert "use `locks: contention`" in run_without(["sync"], tmp_path, locks="trace").stderr
