"""Time that no sample placed is shared among a method's lines."""

from instrumenter import model
from tests.views.builder import MS, Builder


def lines_of(*sampled):
    """A call of 400 ms, of which the flight recorder saw the milliseconds given at each stack."""
    builder = Builder("adaptive", sampling={"source": "jfr"})
    builder.call("a.Main.main:3", wall=400 * MS, cpu=400 * MS)
    for path, millis in sampled:
        sample = model.Sample(builder.thread("main"), builder.stack(path), 1, millis * MS, 0, 0)
        builder.data.samples.append(sample)
    rows = builder.profile().rows("lines")
    return [(row["line"], row["self_wall_ns"] // MS, row["mostly_in"]) for row in rows]


def test_a_line_keeps_the_share_of_its_library_call():
    rows = lines_of(("a.Main.main:7 -x.Text.format", 90), ("a.Main.main:7", 10))
    assert rows == [(7, 400, "x.Text.format(…)")]


def test_a_sample_with_no_line_takes_only_its_own_share():
    assert lines_of(("a.Main.main:7", 90), ("a.Main.main:-1", 10)) == [
        (7, 360, None),
        (None, 40, None),
    ]
