import copy
import gzip
import json
import zlib
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from instrumenter import model
from instrumenter.analysis.query import Query
from instrumenter.errors import WrenchError
from instrumenter.model.columns import Table
from instrumenter.profile import load
from instrumenter.reports.formats import render
from instrumenter.reports.style import Style
from instrumenter.reports.summary import render_summary
from instrumenter.storage import profile_file
from instrumenter.views.view import view_names
from tests.views.builder import shop

HEADER = b'{"format":"wrench","version":2,'


class Pause(NamedTuple):
    recording: int
    pause_ns: int
    cause: str | None = None


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    builder = shop(
        patterns=[{"pattern": "x", "matches": 0}],
        notes=[{"kind": "k", "message": "m"}],
        probes={"timed_call_ns": 900},
    )
    return builder.save(tmp_path_factory.mktemp("good") / "good.wrench").read_bytes()


@pytest.fixture(scope="module")
def document(packed):
    return json.loads(gzip.decompress(packed))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("bad") / "bad.wrench"


def pack(document):
    return gzip.compress(json.dumps(document).encode())


def refusal(path, content):
    path.write_bytes(content)
    with pytest.raises(WrenchError) as error:
        profile_file.read(path)
    assert str(path) in str(error.value)
    return str(error.value)


def test_what_is_written_is_read_back(tmp_path):
    data = shop(from_the_future=[1]).profile().data
    data.other["pauses"] = Table(["pause_ns", "recording"], [[7, 0]])
    profile_file.write(data, tmp_path / "a.wrench")
    assert profile_file.read(tmp_path / "a.wrench") == data
    assert gzip.decompress((tmp_path / "a.wrench").read_bytes()).startswith(HEADER)
    assert load(tmp_path / "a.wrench").table("pauses", Pause) == [Pause(0, 7, None)]


def test_a_table_of_another_monitor_is_checked_too(path, document):
    def with_pauses(*row):
        pauses = {"columns": ["recording", "pause_ns"], "rows": [row]}
        return pack(document | {"tables": {"pauses": pauses}})

    assert "pauses.recording names row 1" in refusal(path, with_pauses(1, 7))
    path.write_bytes(with_pauses(0, "long"))
    with pytest.raises(WrenchError, match=r"bad\.wrench is corrupt: pauses\.pause_ns holds text"):
        load(path).table("pauses", Pause)


def test_columns_may_be_missing_added_or_reordered(path):
    frames = {"columns": ["new", "name", "class"], "rows": [[1, "run", "a.B"]]}
    header = {"format": "wrench", "version": 1, "recordings": [{}]}
    path.write_bytes(pack(header | {"tables": {"frames": frames}}))
    assert profile_file.read(path).frames == [model.Frame("a.B", "run", None, -1, None)]


def test_a_failed_write_keeps_the_old_file(tmp_path):
    def chunks():
        yield b"half"
        raise OSError(28, "No space left on device")

    (tmp_path / "a.wrench").write_bytes(b"old")
    with pytest.raises(WrenchError, match="No space left"):
        profile_file.write_atomically(tmp_path / "a.wrench", chunks())
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"a.wrench": b"old"}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04", "not a wrench profile"),
        (gzip.compress(b'{"format":"other"}'), "not a wrench profile"),
        (HEADER, "unpacked"),
        (gzip.compress(b'{"format":"wrench","version":3,?'), "newer wrench"),
        (gzip.compress(HEADER + b'"recordings":' + b"[" * 200_000), "corrupt"),
        (gzip.compress(HEADER + b'"recordings":[{"pid":NaN}]}'), "NaN"),
        (gzip.compress(HEADER + b'"recordings":[{"pid":1e999}]}'), "recordings.pid"),
        (gzip.compress(HEADER + b'"recordings":[]}'), "no recording"),
        (gzip.compress(HEADER + b'"\xff":1}'), "corrupt"),
        (gzip.compress(HEADER + b'"recordings":[{}]}') * 2, "wrench merge"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_the_reason(path, content, reason):
    assert reason in refusal(path, content)


def test_a_bomb_is_refused_long_before_its_end(path):
    deflater = zlib.compressobj(wbits=31)
    start = deflater.compress(HEADER) + deflater.flush(zlib.Z_FULL_FLUSH)
    megabyte = deflater.compress(b" " * 2**20) + deflater.flush(zlib.Z_FULL_FLUSH)
    message = refusal(path, start + megabyte * 10_000)
    assert int(message.partition("(over ")[2].split()[0]) < 128


def test_a_stack_cannot_be_its_own_caller(path, document):
    looped = copy.deepcopy(document)
    looped["tables"]["stacks"]["rows"][1][0] = 1
    assert "parent of stack 1" in refusal(path, pack(looped))


@given(data=st.data())
def test_every_truncation_is_refused(path, packed, data):
    assert "truncated" in refusal(path, packed[: data.draw(st.integers(1, len(packed) - 1))])


@given(data=st.data())
def test_a_flipped_bit_never_changes_a_figure(path, packed, data):
    damaged = bytearray(packed)
    damaged[data.draw(st.integers(0, len(packed) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    path.write_bytes(damaged)
    try:
        profile_file.read(path)
    except WrenchError as error:
        assert str(path) in str(error)
    else:
        assert gzip.decompress(damaged) == gzip.decompress(packed)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places(value[key])


@settings(max_examples=200)
@given(
    random=st.randoms(use_true_random=True),
    wrong=st.sampled_from([None, -1, 0, 1, 10**6, 2**70, 0.5, True, "", "\ud800(", [], [[]], {}]),
)
def test_any_wrong_value_is_refused_or_harmless(path, document, random, wrong):
    changed = copy.deepcopy(document)
    container, key = random.choice(list(places(changed)))
    container[key] = wrong
    path.write_bytes(pack(changed))
    try:
        profile = load(path)
    except WrenchError as error:
        assert str(path) in str(error)
        return
    assert render_summary(profile, path)
    for view in view_names():
        assert b"".join(render(profile, view, "table", Query(), Style(80)).chunks)


def test_names_follow_java():
    method = model.Method("a.Cart", "<init>", "(Ljava/lang/String;[[IJ[La/B$C;)V")
    assert model.method_name(method) == "a.Cart.<init>(java.lang.String, int[][], long, a.B$C[])"
    assert model.method_name(model.Method("a.Unread")) == "a.Unread"
    assert model.class_name("[Ljava.lang.Object;") == "java.lang.Object[]"
    places = [("B.java", 4), ("B.java", -1), (None, -1), (None, 9), ("B.java", -2)]
    assert [model.frame_name(model.Frame("a.B", "c", *place)) for place in places] == [
        "a.B.c(B.java:4)",
        "a.B.c(B.java)",
        "a.B.c(Unknown Source)",
        "a.B.c(Unknown Source:9)",
        "a.B.c(Native Method)",
    ]
