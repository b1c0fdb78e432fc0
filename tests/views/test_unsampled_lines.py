"""Time that no sample placed is shared among a method's lines."""

from collections import Counter

from instrumenter.analysis.time.lines import LineFigures, _share_unsampled


def test_a_line_keeps_the_share_of_its_library_call():
    sampled = LineFigures(0, 7, wall_ns=100, cpu_ns=100, samples=1, callees=Counter(format=90))
    _share_unsampled({7: sampled, None: LineFigures(0, None, wall_ns=300, cpu_ns=300)})
    assert (sampled.wall_ns, sampled.callees["format"]) == (400, 360)
