from tests.html.browser import BROKEN_TEXT, expect
from tests.support import compile_program, java, wrench


def test_a_plain_flight_recording_gives_a_flame_graph(show, tmp_path):
    kiln = compile_program("flight", "com.example.Kiln", release=8)
    java("-XX:StartFlightRecording=filename=kiln.jfr", *kiln.java_arguments, "heat", cwd=tmp_path)
    wrench("report", "kiln.jfr", "-o", "kiln.html", cwd=tmp_path)
    report = show((tmp_path / "kiln.html").read_text(encoding="utf-8"), "flame")
    report.search("Kiln.heat")
    expect(report.find(".count")).to_contain_text("1 match")
    assert not BROKEN_TEXT.search(report.visit_everything())
