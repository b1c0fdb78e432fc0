"""Every command, flag, format, JSON field and config key of the release still works."""

import gzip
import json
import re
import shlex
import shutil
import zipfile
from unittest import mock

import pytest
import yaml

import instrumenter
from tests.released import surface
from tests.released.surface import calls, cli, depot, lost_fields, stored, with_profiles
from tests.support import default_jdk, wrench

RELEASE = surface.inventory()
EXACT = stored("version-1-exact")
WEIGH = "depot.Depot.weigh(long)"
RECORDING = ["--include", r"depot\..*", "--exclude", ".*Parcel", "--mode", "count"]
RECORDING += ["--delay", "0", "--duration", "1h"]


def assert_recorded_as_asked(path):
    profile = instrumenter.load(path)
    config = profile.recordings[0]["config"]
    asked = {"include": [r"depot\..*"], "exclude": [".*Parcel"], "mode": "count"}
    assert config.items() >= (asked | {"duration": "3600000ms", "stack_depth": 17}).items()
    assert calls(profile)[WEIGH] == 500
    assert profile.rows(match="Parcel") == []
    return profile.recordings[0]


@pytest.fixture
def config(tmp_path):
    (tmp_path / "config.yaml").write_text("stack_depth: 17\n")
    return tmp_path / "config.yaml"


@pytest.mark.parametrize("command", RELEASE["commands"])
def test_every_flag_keeps_its_spellings(command):
    today = [set(flag.split()) for flag in surface.flags(command)]
    lost = [
        flag
        for flag in RELEASE["commands"][command]
        if not any(
            each >= {*flag.split()} and ("VALUE" in each) == ("VALUE" in flag) for each in today
        )
    ]
    assert lost == []


def test_the_help_lists_every_command_and_view():
    assert {"", *surface.commands()} >= {*RELEASE["commands"]}
    assert {*surface.views()} >= {*RELEASE["views"]}
    assert cli("--version").text.startswith("wrench ")


@pytest.mark.parametrize("view", RELEASE["views"])
def test_json_fields_keep_their_names_and_types(view):
    tables = [cli("report", stored(name), "-v", view, "-f", "json") for name in RELEASE["profiles"]]
    assert lost_fields(RELEASE["views"][view], [row for each in tables for row in each.json]) == []


@pytest.mark.parametrize("line", RELEASE["queries"])
def test_options_choose_the_same_rows(line):
    released = RELEASE["queries"][line]
    rows = cli(*with_profiles(line), "--format", "json").json
    assert lost_fields(released["fields"], rows) == []
    values = {field: [row[field] for row in rows] for field in released["values"]}
    assert values == released["values"]


@pytest.mark.parametrize("format_name", RELEASE["extensions"])
def test_an_extension_chooses_its_format(format_name, tmp_path):
    def start(path):
        data = path.read_bytes()
        return (gzip.decompress(data) if format_name == "pprof" else data)[:200]

    cli("report", EXACT, "--format", format_name, "--output", tmp_path / "named")
    for extension in RELEASE["extensions"][format_name]:
        cli("report", EXACT, "-o", tmp_path / f"report{extension}")
        assert start(tmp_path / f"report{extension}") == start(tmp_path / "named") != b""


@pytest.mark.parametrize("view", RELEASE["diff_views"])
def test_diff_writes_every_format(view):
    line = with_profiles(f"diff @exact @adaptive -v {view} -f")
    for format_name in RELEASE["table_formats"]:
        assert "Parcel" in cli(*line, format_name).text, format_name
    assert cli(*line, "html").text.lower().startswith("<!doctype html>")


@pytest.mark.parametrize("metric", RELEASE["gates"])
def test_the_gate_fails_only_on_growth(metric):
    gate = ["--max-increase", f"{metric}=10%"]
    assert "depot.Depot" in cli(*with_profiles("diff @exact @merged"), *gate, exit_code=1).stderr
    assert "depot.Depot" not in cli(*with_profiles("diff @exact @exact"), *gate).stderr


@pytest.mark.parametrize("line", ["report @exact", "diff @exact @adaptive"])
def test_open_shows_the_page(line, tmp_path):
    page = tmp_path / "page.html"
    with mock.patch("webbrowser.open") as browser:
        cli(*with_profiles(line), "--open", "-o", page)
    browser.assert_called_once_with(page.resolve().as_uri())
    assert page.read_text(encoding="utf-8").lower().startswith("<!doctype html>")


def test_merge_and_report_take_folders_and_skip_damage(tmp_path):
    folder, merged = tmp_path / "profiles", tmp_path / "all.wrench"
    folder.mkdir()
    shutil.copy(EXACT, folder)
    (folder / "cut.wrench").write_bytes(EXACT.read_bytes()[:100])
    line = ["merge", folder, stored("version-1-count"), "--output", merged]
    assert "cut.wrench" in cli(*line, exit_code=2).stderr
    cli(*line, "--skip-damaged")
    assert calls(instrumenter.load(merged))[WEIGH] == 1_275_000
    assert cli("report", folder, "-m", "weigh", "-f", "json").json[0]["calls"] == 25_000


def test_suggest_narrows_to_the_hottest_method(tmp_path):
    cli("suggest", stored("version-1-adaptive"), "--output", tmp_path / "next.yaml")
    text = (tmp_path / "next.yaml").read_text()
    assert r"depot\.Depot\.plan" in yaml.safe_load(text)["include"]
    assert cli("suggest", stored("version-1-adaptive"), "-o", "-").text == text


def test_run(config, tmp_path):
    options = ["--config", config, "--output", tmp_path / "app.wrench", "--quiet"]
    options += ["-J-Da=b", "--jvm-option", "-Dc=d", "--java-home", default_jdk().home]
    wrench("run", *depot().wrench_arguments, *RECORDING, *options, "--", 400)
    recording = assert_recorded_as_asked(tmp_path / "app.wrench")
    assert {"-Da=b", "-Dc=d"} <= {*recording["jvm"]["arguments"]}


def test_exec(config, tmp_path):
    command = [default_jdk().tool("java"), *depot().java_arguments, 400]
    wrench("exec", *RECORDING, "-c", config, "-o", tmp_path / "out", "-q", "--", *command)
    assert_recorded_as_asked(tmp_path / "out")


def test_ps_and_attach(config, tmp_path):
    options = ["--include", r"depot\..*", "--exclude", ".*Parcel", "--mode", "count", "-c", config]
    options += ["--delay", "0", "--duration", "100ms", "--java-home", default_jdk().home, "-q"]
    with surface.waiting_depot(400) as (pid, _):
        (row,) = [row for row in cli("ps", "--format", "json").json if row["pid"] == pid]
        assert re.search(rf"(?m)^ *{pid} ", cli("ps", "-f", "table").text)
        wrench("attach", pid, *options, "-o", tmp_path / "app.wrench")
    assert lost_fields(RELEASE["ps"], [row]) == []
    assert (row["main"], row["arguments"]) == ("depot.Depot", ["400", "wait"])
    profile = instrumenter.load(tmp_path / "app.wrench")
    (recording,) = profile.recordings
    assert (recording["origin"], recording["pid"], recording["state"]) == ("attach", pid, "final")
    assert recording["config"].items() >= {"mode": "count", "stack_depth": 17}.items()
    methods = [row["method"] for row in profile.rows("instrumented")]
    assert WEIGH in methods
    assert not any("Parcel" in method for method in methods)


def test_demo(tmp_path):
    options = ["--mode", "count", "-q", "--java-home", default_jdk().home]
    wrench("demo", *options, "-o", tmp_path / "demo.wrench")
    (row,) = instrumenter.load(tmp_path / "demo.wrench").rows(match=r"Shop\.main\(")
    assert (row["calls"], row["wall_ns"]) == (1, None)


def test_init_and_check(config):
    target = ["--class-path", *depot().wrench_arguments[1:], "--java-home", default_jdk().home]
    wrench("init", *target, "-o", config, "--force")
    assert "depot" in json.dumps(yaml.safe_load(config.read_text())["include"])
    options = ["-c", config, "--include", r"depot\..*", "--exclude", ".*Parcel", "--all"]
    listed = wrench("check", *target, *options).stdout
    assert WEIGH in listed
    assert "Parcel.<init>" not in listed


def test_agent_writes_its_jar(tmp_path):
    line = cli("agent", "--write-jar", tmp_path, "--quiet").text
    assert line.startswith(f"-javaagent:{tmp_path / 'wrench-agent.jar'}=")
    assert zipfile.is_zipfile(tmp_path / "wrench-agent.jar")


def settings_in(words):
    """Those that a line of `wrench agent` gives the agent, and the user's own JVM options."""
    *options, flag = words
    own = {option for option in options if not option.startswith("-XX:")}
    return own | {*flag.removeprefix("-javaagent:JAR=").split(",")}


@pytest.mark.parametrize("key", RELEASE["config"])
def test_config_values_keep_their_meaning(key, config):
    for value, released in RELEASE["config"][key].items():
        config.write_text(f"{key}: {value}")
        line = cli("agent", "--jar-at", "JAR", "-o", "FOLDER", "--jvm-flags", "-c", config).text
        old, new = settings_in(released.split()), settings_in(shlex.split(line))
        assert {each for each in new if each in old or each.startswith(f"{key}=")} == old, value
