"""Input that would take all memory or time is refused, under a cap on both."""

import gzip
import sys

import pytest

from tests.support import WRENCH
from tests.support.commands import execute

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

CAPPED = ["sh", "-c", 'ulimit -v 400000; ulimit -t 20; exec "$@"', "sh"]


def refusal(*arguments):
    return execute([*CAPPED, *WRENCH, *arguments], exit_code=2).stderr


@pytest.mark.parametrize("item", [b"[],", b"1.5,", b" "])
def test_a_small_file_that_unpacks_to_much(item, tmp_path):
    text = b'{"format":"wrench","version":2,"x":[' + item * (60_000_000 // len(item)) + b"0]}"
    (tmp_path / "bad.wrench").write_bytes(gzip.compress(text, 6))
    assert "unpacks to far more" in refusal("report", tmp_path / "bad.wrench")
