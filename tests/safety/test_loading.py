"""Class loaders, modules, other agents, and what the application has yet to configure."""

from types import SimpleNamespace

import pytest

from tests.safety.agent import (
    agent_flag,
    counts,
    facts,
    hazard,
    notes,
    snapshot_where,
    table,
    under_agent,
)
from tests.support import (
    Program,
    Run,
    agent_errors,
    all_jdks,
    compile_area,
    compile_program,
    java,
    maven_classpath,
    maven_jar,
    running,
)

BACKTRACKING = r"(.*){1,30}[!]"


@pytest.fixture(scope="module")
def loaders(jdk):
    return under_agent(hazard("Loaders"), jdk=jdk, include=[BACKTRACKING, r"hazards\..*"])


def test_one_name_in_two_loaders_is_two_classes(loaders):
    methods = table(loaders, "methods")
    calls = {}
    for tally in table(loaders, "tallies"):
        method = methods[tally["method"]]
        if (method["class"], method["name"]) == ("hazards.Loaders$Plugin", "run"):
            calls[method["loader"]] = calls.get(method["loader"], 0) + tally["calls"]
    assert calls == {"hazards.Loaders$JavaOnly#1": 6, "hazards.Loaders$JavaOnly#2": 10}


def test_a_loader_that_hides_the_probes_is_named(loaders):
    reasons = {m["reason"] for m in table(loaders, "methods") if "Listed" in m["loader"]}
    assert len(reasons) == 1
    assert "hazards.Loaders$Listed#1 hides" in reasons.pop()


def test_the_agent_keeps_no_loader_alive(loaders):
    assert (loaders.stdout, loaders.stderr) == ("collected: true\n", "")


def test_a_class_that_loads_inside_the_transformer_is_not_missed_in_silence(loaders):
    assert "hazards.Loaders$Policy" in notes(loaders, "class-missed")


def test_a_pattern_that_backtracks_is_given_up_and_named(loaders):
    assert BACKTRACKING in notes(loaders, "pattern-abandoned")


def test_a_named_module_on_a_runtime_without_management_or_flight_recorder(jdk):
    modules = ["--limit-modules", "java.base,java.instrument", "-p", compile_area("hazards_module")]
    program = SimpleNamespace(
        java_arguments=[*modules, "-m", "hazards.modular/hazards.modular.Main"]
    )
    run = under_agent(program, jdk=jdk)
    assert (run.stdout, run.stderr) == ("module: hazards.modular\n", "")
    assert counts(run)["modular.Main.step(int)"] == (1_000_000, 0)
    assert run.row("methods", "Main.main")["cpu_ns"] is None
    assert run.recording["sampling"]["source"] == "async-profiler"
    assert "jdk.jfr" in notes(under_agent(program, jdk=jdk, sampler="jfr"), "no-jfr")


def test_classes_on_the_boot_class_path_are_the_applications():
    classes = hazard("UsesJdk").classpath[0]
    run = under_agent(Program("hazards.UsesJdk", (classes,)), jvm=[f"-Xbootclasspath/a:{classes}"])
    assert counts(run)["UsesJdk.run()"] == (2, 0)


def test_an_application_that_sets_a_security_manager(jdk):
    if jdk.major >= 24:
        pytest.skip("this JDK has no security manager")
    allow = ["-Djava.security.manager=allow"] if jdk.major >= 18 else []
    run = under_agent(hazard("Guarded"), jdk=jdk, jvm=allow, interval=20)
    assert "wrench" not in run.stderr
    assert counts(run)["Guarded$Later.<init>()"] == (1_000_000, 0)
    assert run.row("allocations", "Guarded$Later")["count"] == 1_000_000
    assert run.recording["state"] == "final"


def has_samples(run, sampler):
    return run.recording["sampling"]["source"] == sampler and run.profile.data.samples


@pytest.mark.parametrize("sampler", ["async-profiler", "jfr"])
def test_the_application_still_configures_the_jdk(jdk, sampler, tmp_path):
    path, security = tmp_path / "run.wrench", tmp_path / "security.properties"
    security.write_text("hazards.configured=late")
    flag, program = agent_flag(path, interval=50, sampler=sampler), hazard("Configures")
    with running(
        [jdk.tool("java"), "-Xverify:all", flag, *program.java_arguments, security]
    ) as jvm:
        snapshot_where(path, lambda run: has_samples(run, sampler))
        stdout, stderr = jvm.communicate("\n")
    found = facts(Run(path, stdout, stderr, 0, None))
    assert found == {
        "log manager": "OwnLogManager",
        "domain": "own",
        "parallelism": 13,
        "security": "late",
        "zone": "Pacific/Chatham",
        "threads in its group": 1,
    }
    assert (stderr, agent_errors(path)) == ("", [])


@pytest.mark.parametrize(("order", "jdk_index"), [(1, 0), (-1, -1)], ids=["first", "last"])
def test_beside_jacoco_mockito_and_a_second_wrench(order, jdk_index, tmp_path):
    mockito = maven_classpath("org.mockito:mockito-core:5.20.0")
    jacoco = maven_jar("org.jacoco:org.jacoco.agent:0.8.14:runtime")
    paths, coverage = [tmp_path / "one.wrench", tmp_path / "two.wrench"], tmp_path / "jacoco.exec"
    agents = [
        agent_flag(paths[0], mode="exact"),
        f"-javaagent:{jacoco}=destfile={coverage},includes=hazards.*",
        agent_flag(paths[1]),
        f"-javaagent:{mockito[0]}",
    ]
    program = compile_program("mocking", "hazards.Mocking", classpath=mockito)
    flags = ["-Xverify:all", "-XX:TieredStopAtLevel=1", *agents[::order]]
    result = java(*flags, *program.java_arguments, jdk=all_jdks()[jdk_index])
    assert result.stdout == "sum: 143\n"
    assert b"hazards/Mocking$Service" in coverage.read_bytes()
    for path in paths:
        run = Run(path, result.stdout, result.stderr, 0, None)
        assert not agent_errors(path)
        # Where Mockito rewrites last, the two calls that it answers never reach the probes.
        assert counts(run)["Mocking$Service.answer(boolean)"] == (2 if order == 1 else 4, 0)
        # Mockito makes its mock through the constructor, and cuts that short in the same way.
        made = 1 if order == 1 else 2
        assert counts(run)["Mocking$Service.<init>()"] == (made, 0)
        assert run.row("allocations", "Mocking$Service")["count"] == made


def test_a_working_folder_that_the_jvm_cannot_encode(jdk, tmp_path):
    path, folder = tmp_path / "run.wrench", tmp_path / "größe"
    folder.mkdir()
    command = [agent_flag(path), *hazard("Ending").java_arguments]
    result = java(*command, jdk=jdk, cwd=folder, env={"LC_ALL": "C"}, stdin="\n")
    assert (result.stdout, result.stderr, agent_errors(path)) == ("done\n", "", [])
    assert counts(Run(path, "", "", 0, None))["Ending.work()"] == (2000, 0)
