import codecs
import contextlib
from urllib.parse import unquote

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from instrumenter.config import Config, load_config
from instrumenter.config.settings import KEYS
from instrumenter.config.units import parse_duration, parse_size
from instrumenter.errors import WrenchError
from instrumenter.recording.agent_options import agent_options
from tests.support.cache import scratch_folder

FULL = r"""# Größe
match: method
include:
  - 'com\.example\..*'
exclude: ['.*\.generated\..*']
mode: exact
stack_depth: 64
memory: 32MB
interval: 250ms
threads: false
gc: 5s
locks: trace
jvm_options: [-Xmx2g]
"""
FULL_READ = Config(
    match="method",
    include=(r"com\.example\..*",),
    exclude=(r".*\.generated\..*",),
    mode="exact",
    stack_depth=64,
    memory=32 * 1024 * 1024,
    interval=250,
    threads=0,
    gc=5000,
    locks="trace",
    jvm_options=("-Xmx2g",),
)


def read(content, **options):
    path = scratch_folder() / "profile.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_config(path, **options)


@pytest.mark.parametrize(
    "saved",
    [
        FULL.encode(),
        FULL.encode("utf-8-sig"),
        FULL.replace("\n", "\r\n").encode(),
        FULL.replace("\n", "\r").encode(),
        FULL.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + FULL.encode("utf-16-be"),
        FULL.replace("  - ", "\t- ").encode(),
        FULL.replace(": ", ":\N{NO-BREAK SPACE}").encode(),
        FULL.replace("- '", "- ‘").replace("*'\n", "*’\n").encode(),
        f"---\n{FULL}---\n".encode(),
        f"```yaml\n{FULL}```\n".encode(),
    ],
    ids=range(11),
)
def test_every_way_of_saving_reads_the_same(saved):
    assert read(saved) == FULL_READ


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", {}),
        ("# nothing yet\n", {}),
        ("include:\nmode:\nexclude: []\ngc: ~\nmemory: ''", {}),
        (r"include: a\.b", {"include": (r"a\.b",)}),
        (r'include: "a\\.b"', {"include": (r"a\.b",)}),
        ("include:\n- a\n-\n- 1.10", {"include": ("a", "1.10")}),
        ("mode: Exact", {"mode": "exact"}),
        ("mode: off\nlocks: off\ngc: off", {"mode": "off", "locks": "off", "gc": 0}),
        ("mode: false", {"mode": "off"}),
        ("Stack-Depth: 010", {"stack_depth": 10}),
        ("threads: true\nlocks: yes", {"locks": "contention"}),
        ("locks: 200 ms", {"locks": "contention", "locks_interval": 200}),
        ("delay: 1m30s\nduration: 2 minutes", {"delay": 90_000, "duration": 120_000}),
        (r"jvm_options: -Xmx1g -Da='C:\b c'", {"jvm_options": ("-Xmx1g", r"-Da=C:\b c")}),
    ],
)
def test_loose_spellings(text, expected):
    assert read(text) == Config(**expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mode: count\nincludes: a", "line 2: unknown key 'includes'. Did you mean include?"),
        ("zzz: 1", "The keys are include, exclude"),
        ('mode: count\ninclude:\n  - "a\\.b"', "line 3: in double quotes"),
        ('include: "a\\.b"', "single quotes"),
        ('include: "\\bfoo"', "single quotes"),
        ("include: *Service", "single quotes"),
        ("include: [A-Z].*", "single quotes"),
        ("include: 'a\nmode: off", "line 1: a quote is never closed"),
        ("include: |\n  a\n  b", "list item of its own"),
        ("include: ['']", "empty pattern"),
        ("mode: exakt", "did you mean exact?"),
        ("mode: [exact]", "one value"),
        ("mode:exact", "space after the colon"),
        ("mode: exact\nmode: count", "line 2: mode is set twice"),
        ("mode: exact\n---\nmode: count", "second document"),
        ("gc:\n  interval: 5s", "line 2: settings do not nest"),
        ("gc: maybe", "true, false or an interval"),
        ("interval: 5", "a number and a unit"),
        ("interval: 1ms", "shortest interval"),
        ("interval: 1,5s", "a number and a unit"),
        ("duration: 0s", "record nothing"),
        ("memory: 64", "from 2MB"),
        ("stack_depth: -1", "whole number"),
        ("include: &a [*a]", "settings do not nest"),
        ("include: " + "[" * 100_000, "deeper than 8 levels"),
        ("#" * 300_000, "larger than 256 KB"),
        ("include: größe".encode("cp1252"), "Save the file as UTF-8"),
        *(
            (FULL.encode(encoding), "Save the file as UTF-8")
            for encoding in ("utf-16-le", "utf-16-be", "utf-32", "cp1252")
        ),
        (b"PK\x03\x04\x00", "not YAML text"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_mistake_names_the_file_and_the_fix(text, message):
    with pytest.raises(WrenchError) as refusal:
        read(text)
    assert message in str(refusal.value)
    assert "profile.yaml" in str(refusal.value)


def test_include_replaces_and_exclude_adds():
    config = read(FULL, include=["a"], exclude=["b"], mode="COUNT", jvm_options=["-ea"])
    assert config.include == ("a",)
    assert config.exclude == (*FULL_READ.exclude, "b")
    assert config.jvm_options == ("-Xmx2g", "-ea")
    assert (config.mode, config.stack_depth) == ("count", 64)
    assert config.origins["a"] == "--include"
    assert config.origins[FULL_READ.exclude[0]].endswith("profile.yaml, line 5")


def test_a_dict_reads_like_its_file():
    assert load_config(yaml.safe_load(FULL)) == FULL_READ


@pytest.mark.parametrize(("text", "size"), [("64m", 64 << 20), ("1.5 GiB", 3 << 29), ("9", 9)])
def test_sizes(text, size):
    assert parse_size(text) == size


@given(st.integers(0, 99), st.integers(0, 59), st.integers(0, 999))
def test_parts_of_a_duration_add_up(minutes, seconds, milliseconds):
    total = parse_duration(f"{minutes}m {seconds}s{milliseconds}ms")
    assert total == (minutes * 60 + seconds) * 1000 + milliseconds


PATTERNS = st.text(st.characters(categories=["L", "N", "Po", "Ps", "Pe", "Sm"]), min_size=1)


@given(st.lists(PATTERNS, min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_patterns_reach_the_agent_unchanged(patterns, encoding):
    config = read(yaml.safe_dump({"include": patterns}, allow_unicode=True).encode(encoding))
    pairs = [pair.split("=") for pair in agent_options(config).split(",")]
    assert [unquote(value) for key, value in pairs if key == "include"] == patterns


FRAGMENTS = [*KEYS, *"\n\n::  -[]{}'\"\\*&!%?#,|>\t\0", "1", "9" * 30, "s", "off", "!!int ", "\\U"]


@given(st.binary() | st.lists(st.sampled_from(FRAGMENTS)).map("".join))
def test_any_file_is_read_or_refused_by_name(content):
    try:
        assert isinstance(read(content), Config)
    except WrenchError as refusal:
        assert "profile.yaml" in str(refusal)


@given(st.sampled_from(KEYS), st.text() | st.integers() | st.floats() | st.booleans())
def test_any_value_is_refused_or_can_be_passed_on(key, value):
    with contextlib.suppress(WrenchError):
        assert agent_options(load_config({key: value})).isascii()
