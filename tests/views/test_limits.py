"""Input that would take all memory or time is refused, under a cap on both."""

import gzip
import json
import sys

import pytest

from tests.support import ROOT, WRENCH
from tests.support.commands import execute

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

CAPPED = ["sh", "-c", 'ulimit -v 400000; ulimit -t 20; exec "$@"', "sh"]
PROFILE = ROOT / "tests/formats/version-2.wrench"


def capped(*arguments, exit_code=0):
    return execute([*CAPPED, *WRENCH, *arguments], exit_code=exit_code)


def refusal(*arguments):
    return capped(*arguments, exit_code=2).stderr


@pytest.mark.parametrize("item", [b"[],", b" "])
def test_a_small_file_that_unpacks_to_much(item, tmp_path):
    text = b'{"format":"wrench","version":2,"x":[' + item * (60_000_000 // len(item)) + b"0]}"
    (tmp_path / "bad.wrench").write_bytes(gzip.compress(text, 6))
    assert "unpacks to far more" in refusal("report", tmp_path / "bad.wrench")


def test_a_stack_deeper_than_any_jvms(tmp_path):
    document = json.loads(gzip.decompress(PROFILE.read_bytes()))
    stacks = document["tables"]["stacks"]["rows"]
    stacks += [[len(stacks) - 1 + depth, 0] for depth in range(40_000)]
    (tmp_path / "bad.wrench").write_bytes(gzip.compress(json.dumps(document).encode()))
    assert "more than 5,000 frames" in refusal("report", tmp_path / "bad.wrench", "-f", "html")


def test_a_pattern_that_backtracks():
    assert capped("report", PROFILE, "--match", "(.*)*Z", "-f", "csv").stdout.count("\n") == 1
    assert "takes too long" in refusal("report", PROFILE, "--match", r"(.|.|..)*\1\1\d{9}")


def test_a_pattern_that_would_fill_the_memory():
    assert "100,000 times" in refusal("report", PROFILE, "--match", "((a{999}){999}){999}")
