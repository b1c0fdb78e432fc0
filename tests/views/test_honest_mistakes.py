"""What a first-time user gets wrong, and what wrench answers."""

import pytest

import instrumenter
from instrumenter.analysis.near_misses import package_hint
from instrumenter.compare.diff import Comparison
from instrumenter.config import load_config
from instrumenter.errors import WrenchError
from instrumenter.model import Sample
from instrumenter.reports.summary import coverage, render_warnings
from tests.views.builder import MAIN, MS, Builder, named, shop


def sampled(path=MAIN):
    builder = Builder("sample")
    builder.data.samples.append(Sample(builder.thread("main"), builder.stack(path), 5, MS, MS))
    return builder


@pytest.mark.parametrize(("name", "instead"), [("a.svg", ".html"), ("a.XLSX", ".csv")])
def test_a_file_type_that_wrench_cannot_write_is_refused(cli, tmp_path, name, instead):
    assert f"end it in {instead}" in cli("report", "app.wrench", "-o", name, exit_code=2).err
    assert not (tmp_path / name).exists()
    cli("report", "app.wrench", "-o", name, "-f", "table")


def test_a_profile_named_like_a_report_draws_a_warning(cli):
    assert "not a report" in cli("run", "none.jar", "-o", "app.html", exit_code=2).err
    assert "not a report" not in cli("run", "none.jar", "-o", "app.wrench", exit_code=2).err


def test_a_bad_option_is_named_once():
    with pytest.raises(WrenchError, match=r"^--mode cannot be 'fast'"):
        load_config(mode="fast")


def test_a_far_fetched_word_is_not_suggested(cli):
    assert "Did you mean" not in cli("report", "app.wrench", "-s", "time", exit_code=2).err


@pytest.mark.parametrize("pattern", ["shop.jobs", r"shop\.jobs", "shop/jobs", "shop.jobs."])
def test_a_bare_package_gets_its_pattern(pattern):
    builder = Builder(
        patterns=[{"pattern": pattern, "matches": 0}], loaded_classes=["shop.jobs.Import"]
    )
    assert r"write 'shop\.jobs\..*'" in render_warnings(builder.profile())


@pytest.mark.parametrize("pattern", ["shop.job", "shop.jobs.Import"])
def test_other_names_are_not_taken_for_packages(pattern):
    assert package_hint(pattern, ["shop.jobs.Import.run"]) is None


def test_the_next_step_passes_over_main(cli):
    builder = Builder().call(f"{MAIN} shop.Cart.add", wall=MS).call(MAIN, wall=9 * MS)
    methods = builder.data.methods
    methods[0] = methods[0]._replace(descriptor="([Ljava/lang/String;)V")
    assert "--view sites --match Cart.add" in cli("report", builder.save("main.wrench")).out


def test_a_row_that_samples_missed_is_not_an_exact_zero():
    row = named(Comparison(shop().profile(), sampled().profile()).rows())["shop.Tax.of()"]
    assert (row["after_wall_ns"], row["after_calls"]) == (0, None)
    assert {"after_wall_ns", "delta_wall_ns"} <= set(row["estimated_fields"])


def test_unattributed_time_has_no_calls_on_either_side():
    before = sampled()
    before.data.threads[0] = before.data.threads[0]._replace(cpu_ns=900 * MS)
    row = named(Comparison(before.profile(), shop().profile()).rows())["[unattributed]"]
    assert (row["before_calls"], row["after_calls"], row["after_thrown"]) == (None, None, None)


def test_a_gate_on_bytes_needs_allocation_samples(cli):
    arguments = "app.wrench", sampled().save("new.wrench"), "--max-increase", "bytes=10%"
    assert "has no allocation sample" in cli("diff", *arguments, exit_code=2).err


def test_a_count_merged_with_a_sampled_jvm_is_not_called_exact(cli):
    inputs = "app.wrench", sampled().save("sampled.wrench")
    assert "differ in mode (exact, sample)" in cli("merge", *inputs, "-o", "all.wrench").err
    merged = instrumenter.load("all.wrench")
    assert "calls" in merged.rows(match="Tax.of")[0]["estimated_fields"]
    assert not merged.rows(match="Tax.of", by_jvm=True)[0]["estimated"]


def test_an_export_of_the_allocations_view_weighs_allocations(cli):
    export = "report", "app.wrench", "-f", "collapsed"
    assert cli(*export, "-v", "allocations").out == cli(*export, "--metric", "allocations").out


def test_an_empty_profile_points_at_its_exclude():
    config = {"mode": "exact", "include": ["shop.*"], "exclude": [".*"]}
    assert "that exclude spares" in Builder(config=config).profile().rows().why_empty


def test_init_writes_no_config_over_a_profile(cli):
    err = cli("init", "app.jar", "-o", "app.wrench", "--force", exit_code=2).err
    assert "no name for a config" in err


def test_the_default_package_is_named_in_words():
    config = {"mode": "exact", "include": ["[^.]+"], "include_chosen": True}
    assert "packages: the default package" in coverage(shop(config=config).profile())[1]


def test_a_pasted_name_with_an_array_finds_itself():
    builder = Builder().call(MAIN).call("a.B.c").made("[B", 1)
    methods = builder.data.methods
    methods[0] = methods[0]._replace(descriptor="([Ljava/lang/String;)V")
    profile = builder.profile()
    assert len(profile.rows(match="shop.Main.main(java.lang.String[])")) == 1
    assert len(profile.rows("allocations", match="^byte[]$")) == 1
    assert len(profile.rows(match="^[^[]+$")) == 1


@pytest.mark.parametrize("view", ["methods", "allocations"])
def test_the_next_step_passes_over_a_group_that_is_only_a_marker(cli, view):
    builder = Builder().call("Main.go", wall=9).call(MAIN, wall=1).made("A", 9).made("shop.B", 1)
    out = cli("report", builder.save("x.wrench"), "-v", view, "--group-by", "package").out
    assert out.endswith("--match shop\n")


@pytest.mark.parametrize(
    ("command", "title"),
    [
        ("/opt/my apps/big shop.jar in.jar", "big shop.jar"),
        (r"C:\Program Files\shop.jar --key secret", "shop.jar"),
        ("/opt/shop --key secret.jar", "shop"),
        ("shop/shop.Main secret.jar", "shop.Main"),
    ],
)
def test_a_title_names_the_jar_or_class_alone(cli, command, title):
    assert f": {title}, 1.00 s" in cli("report", shop(command=command).save("x.wrench")).out
