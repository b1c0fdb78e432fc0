"""The sentences that a summary opens with."""

import pytest

from instrumenter.analysis import findings
from instrumenter.analysis.findings.finding import Finding
from instrumenter.reports.style import Style
from instrumenter.reports.summary import render_summary
from tests.figures.test_tree import hot_profile
from tests.monitors.builder import stuck_bank
from tests.views.builder import MAIN, MS, Builder, shop


def opening_of(profile):
    return render_summary(profile, "app.wrench", Style()).split("\n\n")[1].splitlines()


def test_hot_methods_open_the_summary_with_the_shares_of_its_table():
    profile = shop().profile()
    assert opening_of(profile) == [
        "1. Import.run takes ~50% of the time.",
        "   wrench report app.wrench --view lines --match Import.run",
        "2. Cart.add takes ~25% of the time in 105 calls; its main caller is Main.main "
        "(Main.java:3).",
        "   wrench report app.wrench --view sites --match Cart.add",
    ]
    shares = [row["wall_percent"] for row in profile.rows(limit=2)]
    assert [row["percent"] for row in profile.rows("findings")] == shares


def test_the_wait_for_a_core_after_each_pause_is_no_hot_line():
    pause, work = "a.Main.main:9 -java.lang.Thread.sleep", "a.Main.main:8 a.Hot.f"
    samples = [(pause, 0, 300 * MS, 3000 * MS), (work, 300 * MS, 300 * MS, 0)]
    profile = hot_profile(3600 * MS, 300 * MS, samples)
    assert profile.rows(match="main")[0]["wall_percent"] > 15
    assert [row["headline"].split()[0] for row in profile.rows("findings")] == ["Hot.f"]


def test_a_fault_comes_first_and_names_its_line():
    builder = shop()
    builder.profile()
    (first,) = (row for row in stuck_bank(builder).rows("findings") if row["opening"] == 1)
    assert (first["kind"], first["file"], first["line"]) == ("deadlock", "Bank.java", 41)


def test_any_kind_leads_by_its_share_and_none_hides_the_others(monkeypatch):
    builder = shop()
    stack = builder.stack(f"{MAIN} shop.Cart.add:44 -org.db.Driver.query:9")

    def rule(_):
        for kind, percent in (("query", 30), ("query", 20), ("query", 10), ("pool", 40)):
            yield Finding(kind, f"It costs {percent}%.", "", [], [stack], percent, percent=percent)

    monkeypatch.setattr(findings, "_RULES", (rule, *findings._RULES))
    assert opening_of(builder.profile())[:5] == [
        "1. It costs 40%; see Cart.add (Cart.java:44).",
        "   wrench report app.wrench --view findings --match pool",
        "2. It costs 30%; see Cart.add (Cart.java:44).",
        "   wrench report app.wrench --view findings --match query",
        "3. Import.run takes ~50% of the time.",
    ]


@pytest.mark.parametrize(
    ("mode", "each", "reason"),
    [
        ("exact", 200 * MS, "no method takes 15% of the time"),
        ("exact", MS, "ran too briefly to tell"),
        ("count", 0, "mode count records no method's time"),
    ],
)
def test_it_says_when_nothing_stands_out(mode, each, reason):
    builder = Builder(mode)
    for number in range(10):
        builder.call(f"a.B.m{number}", wall=each, cpu=each)
    profile = builder.profile()
    (line,) = opening_of(profile)
    assert line.startswith("Nothing stands out") and reason in line
    assert profile.rows("findings").why_empty.startswith(line)
