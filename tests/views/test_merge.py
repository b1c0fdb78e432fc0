import json
import shutil
from pathlib import Path

import pytest

from instrumenter import WrenchError, load
from instrumenter.model.columns import Table
from tests.views.builder import MAIN, MS, Builder, named, shop

ADD = "shop.Cart.add()"


@pytest.fixture
def fleet(cli):
    Path("fleet/rack").mkdir(parents=True)
    for pid, adds in ((1, 100), (12, 110), (13, 90)):
        shop(adds=adds, pid=pid).save(f"fleet/{pid}.wrench")
    builder = Builder(pid=14, command="Driver").call("x.First.go")
    builder.call(f"{MAIN} shop.Cart.add:41", calls=1000, wall=50_000 * MS, cpu=50_000 * MS)
    builder.made("shop.Item", 9, [(MAIN, 0, 3)], size=24).save("fleet/rack/14.wrench")
    return "fleet"


def calls_of_add(path, **options):
    return named(load(path).rows(**options))[ADD]["calls"]


def test_counts_stay_exact_and_estimates_marked(cli, fleet):
    assert "Merged 4 JVMs" in cli("merge", fleet, "-o", "all.wrench").err
    merged = load("all.wrench")
    add = named(merged.rows())[ADD]
    assert (add["calls"], add["estimated"]) == (1315, False)
    assert add["threads"] == {"main": 1300, "worker": 15}
    assert add["p50_ns"] == pytest.approx(50 * MS, rel=1 / 32)
    assert [row["calls"] for row in merged.rows("sites", match="Cart.add")] == [1000, 300, 15]
    made = merged.rows("allocation-sites", match="Item")
    assert [(row["count"], row["estimated"]) for row in made] == [
        (300, False),
        (15, False),
        (9, True),
    ]
    assert merged.rows() == load(fleet).rows()
    assert len(merged.data.stacks) < 2 * len(load("app.wrench").data.stacks)


def test_one_jvm_reads_as_its_own_file_does(fleet):
    for view in ("methods", "tree", "calls", "allocations"):
        assert load(fleet).rows(view, jvm="host:1") == load("fleet/1.wrench").rows(view)
    assert calls_of_add(fleet, jvm="Driver") == 1000
    assert calls_of_add(fleet, jvm=":1[23]") == 210
    with pytest.raises(WrenchError, match="--view jvms"):
        load(fleet).rows(jvm="elsewhere")


def test_an_outlier_stands_out(cli, fleet):
    jvms = load(fleet).rows("jvms")
    assert [(row["jvm"], row["outlier"]) for row in jvms[:2]] == [
        ("host:14", True),
        ("host:12", False),
    ]
    out = cli("report", fleet, "--by-jvm", "-m", "Cart.add", "-s", "calls", "-f", "json").out
    assert [(row["jvm"], row["calls"], round(row["vs_median"], 1)) for row in json.loads(out)] == [
        ("host:14", 1000, 9.5),
        ("host:12", 115, 1.1),
        ("host:1", 105, 1.0),
        ("host:13", 95, 0.9),
    ]
    assert "--jvm host:14" in cli("report", fleet, "--view", "jvms").out
    assert len(load(fleet).rows("tree", by_jvm=True)) == 3 * 7 + 3


def test_a_repeated_input_is_named_and_counted_once(cli, fleet):
    shutil.copy("fleet/1.wrench", "copy.wrench")
    cli("merge", "fleet/1.wrench", "app.wrench", "-o", "two.wrench")
    err = cli("merge", fleet, "copy.wrench", "two.wrench", "-o", "all.wrench").err
    assert "copy.wrench repeats" in err
    assert "two.wrench repeats" in err
    assert calls_of_add("all.wrench") == 1315 + 105


@pytest.mark.parametrize("order", [1, -1])
def test_the_latest_snapshot_of_a_recording_wins(cli, order):
    shop(adds=10, id="one", state="snapshot", duration_ns=MS).save("early.wrench")
    shop(adds=70, id="one").save("late.wrench")
    err = cli("merge", *["early.wrench", "late.wrench"][::order], "-o", "all.wrench").err
    assert "early.wrench repeats what late.wrench holds" in err
    assert calls_of_add("all.wrench") == 75


def test_merging_into_the_folder_again_changes_nothing(cli, fleet):
    for _ in range(2):
        assert "repeats" not in cli("merge", fleet, "-o", "fleet/all.wrench").err
    assert calls_of_add("fleet/all.wrench") == 1315


def test_an_output_in_the_folder_is_not_dropped_with_its_recordings(cli, fleet):
    cli("merge", fleet, "-o", "fleet/all.wrench")
    Path("fleet/1.wrench").unlink()
    err = cli("merge", fleet, "-o", "fleet/all.wrench", exit_code=2).err
    assert "1 recording that no other input has" in err
    cli("merge", fleet, "fleet/all.wrench", "-o", "fleet/all.wrench")
    assert calls_of_add("fleet/all.wrench") == 1315


def test_a_damaged_input_is_named(cli, fleet):
    Path("fleet/cut.wrench").write_bytes(Path("app.wrench").read_bytes()[:-9])
    err = cli("merge", fleet, "-o", "all.wrench", exit_code=2).err
    assert "cut.wrench is truncated" in err
    assert not Path("all.wrench").exists()
    with pytest.raises(WrenchError, match="--skip-damaged"):
        load(fleet)
    cli("merge", fleet, "-o", "all.wrench", "--skip-damaged")
    assert calls_of_add("all.wrench") == 1315
    for path in ("all.wrench", fleet):
        assert "cut.wrench is truncated" in cli("report", path).err


def test_an_empty_folder_is_refused(cli):
    Path("none").mkdir()
    assert "holds no .wrench file" in cli("report", "none", exit_code=2).err


def test_the_tables_of_other_monitors_are_merged(cli):
    one, two = Builder().call(MAIN), Builder().call("a.B.c", thread="other")
    one.data.other["waits"] = Table(["thread", "owner_stack"], [[0, None]])
    two.data.other["waits"] = Table(["owner_stack", "thread", "ns"], [[0, 0, 5]])
    cli("merge", one.save("1.wrench"), two.save("2.wrench"), "-o", "all.wrench")
    merged = load("all.wrench")
    assert merged.data.other["waits"] == (
        ["thread", "owner_stack", "ns"],
        [[0, None, None], [1, 1, 5]],
    )
    assert merged.stack(1) == ["a.B.c(B.java:1)"]


def test_a_few_milliseconds_make_no_outlier(cli):
    paths = [Builder().call(MAIN, wall=n * MS, cpu=n * MS).save(f"{n}.wrench") for n in (1, 3, 9)]
    cli("merge", *paths, "-o", "all.wrench")
    assert [row["outlier"] for row in load("all.wrench").rows("jvms")] == [False] * 3
