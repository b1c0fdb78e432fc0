import pytest

from instrumenter.config import Config, load_config
from instrumenter.config.template import starting_config
from tests.support import Program, compile_area, compile_program, make_jar, profile, wrench


def test_check_agrees_with_a_run():
    program = compile_program("check", "com.example.Shapes")
    rows = profile(program, "--mode", "count").rows("instrumented")
    lines = wrench("check", *program.wrench_arguments, "--all").stdout.splitlines()
    assert sorted(line.strip() for line in lines if line.startswith("  ")) == sorted(
        row["method"] for row in rows
    )
    skipped = [row for row in rows if row["status"] == "skipped"]
    assert skipped
    assert f"Would instrument {len(rows) - len(skipped)} methods in 1 class." in lines
    for row in skipped:
        assert any(line.startswith("Would skip") and row["reason"] in line for line in lines)


def test_check_explains_each_pattern(ending_jar):
    patterns = [
        r"com\.example\.(Ending|Mirror)",
        r"com\.exampel\.BadStart",
        r"com\.example\.Ending\.work",
        r"java\.util\.BitSet",
    ]
    options = [f"--include={pattern}" for pattern in patterns]
    report = wrench("check", ending_jar, *options, "--exclude", ".*Mirror", "--all").stdout
    assert f"'{patterns[0]}' matches 2 classes" in report
    assert "The nearest: com.example.BadStart" in report
    assert "It would match com.example.Ending.work under `match: method`" in report
    assert "java.util.BitSet.cardinality()" in report
    assert "exclude '.*Mirror' matches 1 class" in report
    assert "Mirror.main" not in report


def test_a_pattern_like_no_name_gets_the_applications_own_packages():
    program = compile_program("check", "com.example.Shapes")
    hint = r"The application's own packages are 'com\.example\..*'."
    assert hint in wrench("check", *program.wrench_arguments, "--include", r"ruff\..*").stdout
    assert hint in profile(program, "--mode", "count", "--include", r"ruff\..*").stderr


def test_check_by_method(ending_jar, tmp_path):
    config = tmp_path / "profile.yaml"
    config.write_text("match: method\ninclude: ['.*\\.work', '.*\\.Ending', '.*\\.desend']")
    report = wrench("check", ending_jar, "-c", config).stdout
    assert "Would instrument 1 method in 1 class.\n  com.example.Ending.work()" in report
    assert "It would match com.example.Ending under `match: class`" in report
    assert "The nearest: com.example.Ending.descend" in report


def test_check_names_a_class_that_it_cannot_read(tmp_path):
    jar = make_jar(tmp_path / "odd.jar", files={"a/\x1b[2JB.class": b"\xca\xfe\xba\xbe\0\0\0\xff"})
    report = wrench("check", jar, "--include", ".*").stdout
    assert "Would skip 1" in report
    assert r"a.\x1b[2JB" in report


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--include", "a(", "com.example.Ending"], "Unclosed group"),
        (["com.example.Endign"], "Did you mean com.example.Ending?"),
    ],
)
def test_check_refuses(classes, arguments, message):
    assert message in wrench("check", "-cp", classes, *arguments, exit_code=2).stderr


def test_init_writes_a_config_that_runs_and_replaces_none(ending_jar, tmp_path):
    assert "--config profile.yaml" in wrench("init", ending_jar, cwd=tmp_path).stderr
    config = tmp_path / "profile.yaml"
    assert load_config(config) == Config(include=(r"com\.example\..*",))
    run = profile(Program(None, (ending_jar,)), "-c", config, args=["return"])
    assert run.row("methods", ".work(")["calls"] == 2

    config.write_text("mode: count")
    assert "--force" in wrench("init", ending_jar, cwd=tmp_path, exit_code=2).stderr
    assert config.read_text() == "mode: count"


def test_every_commented_setting_can_be_switched_on(tmp_path):
    text = starting_config("wrench run", ["it's"], {r"a\..*": 2})
    lines = text.replace("  # - ", "  - ").splitlines()
    switched_on = [line.removeprefix("# ") if ": " in line[:16] else line for line in lines]
    (tmp_path / "all.yaml").write_text("\n".join(switched_on))
    config = load_config(tmp_path / "all.yaml")
    assert config.include == ("it's", r"a\..*")
    assert (config.stack_depth, config.delay, config.jvm_options) == (512, 20_000, ("-Xmx2g",))


@pytest.mark.parametrize(("multi_release", "found"), [("true", "since11"), ("false", "base")])
def test_check_reads_the_release_that_the_jvm_would(multi_release, found, tmp_path):
    classes = compile_area("nothing") / "com/example/Nothing.class"
    files = {
        f"{root}com/example/Nothing.class": classes.read_bytes().replace(
            b"\0\4main", len(name).to_bytes(2, "big") + name
        )
        for root, name in [
            ("", b"base"),
            ("META-INF/versions/9/", b"since9"),
            ("META-INF/versions/11/", b"since11"),
            ("META-INF/versions/99/", b"since99"),
        ]
    }
    jar = make_jar(tmp_path / "app.jar", manifest={"Multi-Release": multi_release}, files=files)
    jar.write_bytes(b'#!/bin/sh\nexec java -jar "$0"\n' + jar.read_bytes())
    assert f"Nothing.{found}(" in wrench("check", jar, "--include", "com.*").stdout
