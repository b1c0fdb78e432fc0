"""`--frames`, `lines` and `--source`, on profiles built by hand."""

import zipfile
from types import SimpleNamespace

import pytest

from instrumenter import model
from instrumenter.errors import WrenchError
from instrumenter.live.calls import CPU, rows_level
from instrumenter.profile import Profile
from tests.support import wrench
from tests.views.builder import MS, Builder, named

SERVER = (
    "-java.lang.Thread.run -web.Server.serve -web.Filter.apply -java.lang.reflect.Method.invoke"
)
SHOW = f"{SERVER} shop.Orders.show"
PROXY = "-jdk.proxy2.$Proxy9.find -aop.Handler.invoke -aop.Chain.proceed"
SAMPLES = {
    f"{SHOW}:11": 10,
    f"{SHOW}:12 -java.lang.String.format -java.util.Formatter.parse": 50,
    f"{SHOW}:13 {PROXY} -data.Repository.find -db.Driver.query": 30,
    f"{SHOW}:14 shop.Tax$$SpringCGLIB$$0.of -aop.Chain.proceed shop.Tax.of:7": 8,
    "-java.lang.Thread.run -web.Server.parse": 2,
}
SOURCE = "\r\n".join(["\ufeffpackage shop;", *[""] * 10, "\t String.format(é);", "find();"])


@pytest.fixture(scope="module")
def profile():
    builder = Builder("sample", sampling={"source": "async-profiler"})
    thread = builder.thread("main")
    for path, ms in SAMPLES.items():
        builder.data.samples.append(model.Sample(thread, builder.stack(path), ms, ms * MS, ms * MS))
    return Profile(builder.data, "web.wrench")


def self_times(rows):
    return {row["method"]: row["self_cpu_ns"] // MS for row in rows if row["self_cpu_ns"]}


def test_included_gives_library_time_to_the_innermost_included_method(profile):
    assert self_times(profile.rows()) == {"shop.Orders.show()": 90, "shop.Tax.of()": 8}


def test_all_shows_library_frames_without_calls(profile):
    rows = profile.rows(frames="all")
    assert self_times(rows) == {
        "java.util.Formatter.parse(…)": 50,
        "db.Driver.query(…)": 30,
        "shop.Orders.show()": 10,
        "shop.Tax.of()": 8,
        "web.Server.parse(…)": 2,
    }
    server = named(rows)["web.Server.serve(…)"]
    assert (server["calls"], server["cpu_ns"], server["estimated"]) == (None, 98 * MS, True)


def test_folded_has_one_frame_for_a_framework_and_no_plumbing(profile):
    assert [(row["depth"], row["method"]) for row in profile.rows("tree", frames="folded")] == [
        (0, "java.lang.Thread.run(…)"),
        (1, "shop.Orders.show()"),
        (2, "java.lang.String.format(…)"),
        (2, "data.Repository.find(…)"),
        (2, "shop.Tax.of()"),
    ]


@pytest.mark.parametrize(
    ("frames", "line"),
    [
        ("included", "shop.Orders.show() 90000000"),
        ("folded", "java.lang.Thread.run;shop.Orders.show();java.lang.String.format 50000000"),
        ("all", "java.lang.Thread.run;web.Server.parse 2000000"),
    ],
)
def test_exports_take_frames(profile, tmp_path, frames, line):
    profile.save(tmp_path / "web.wrench")
    export = wrench("report", tmp_path / "web.wrench", "-f", "collapsed", "--frames", frames)
    assert line in export.stdout.splitlines()


def test_a_wrong_choice_of_frames_names_the_right_ones(profile):
    with pytest.raises(WrenchError, match="Did you mean folded"):
        profile.rows(frames="fold")
    with pytest.raises(WrenchError, match="These views do: methods, tree"):
        profile.rows("sites", frames="all")


def test_a_line_has_the_library_code_that_it_calls(profile):
    rows = profile.rows("lines", match="show")
    assert [(row["line"], row["self_cpu_ns"] // MS, row["mostly_in"]) for row in rows] == [
        (12, 50, "java.lang.String.format(…)"),
        (13, 30, "data.Repository.find(…)"),
        (11, 10, None),
    ]


def test_the_live_view_opens_a_method_on_its_own_lines(profile):
    level = rows_level(CPU).lines(named(profile.rows())["shop.Orders.show()"])
    sheet = level.sheet(SimpleNamespace(profile=lambda tab: profile))
    assert {row["line"]: row["self_cpu_ns"] // MS for row in sheet.rows} == {11: 10, 12: 50, 13: 30}


def test_a_sampled_site_names_no_line_of_its_own_method(profile):
    (site,) = profile.rows("sites", match="show")
    assert site["stack"][0] == "shop.Orders.show(Orders.java)"


def test_time_with_no_sample_has_no_line():
    (row,) = Builder().call("a.Main.main:3", wall=MS, cpu=MS).profile().rows("lines")
    assert (row["line"], row["self_wall_ns"]) == (None, MS)


@pytest.mark.parametrize("place", ["folder", "jar", "flat"])
def test_source_comes_from_a_folder_or_a_jar(profile, tmp_path, place):
    files = {"Orders.java": SOURCE}
    if place != "flat":
        files = {"other/Orders.java": "wrong\n" * 20, "src/shop/Orders.java": SOURCE}
    with zipfile.ZipFile(tmp_path / "sources.jar", "w") as jar:
        for name, text in files.items():
            jar.writestr(name, text)
        jar.extractall(tmp_path / "sources")
    source = tmp_path / ("sources.jar" if place == "jar" else "sources")
    rows = profile.rows("lines", source=source)
    assert [row["source"] for row in rows] == ["String.format(é);", "find();", "", None]


def test_a_source_that_is_neither_says_what_to_name(profile, tmp_path):
    with pytest.raises(WrenchError, match="src/main/java"):
        profile.rows("lines", source=tmp_path / "missing")
