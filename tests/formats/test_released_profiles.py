"""Each stored profile opens whole: today's reports say what the release's said.

NAME.reported.json.gz holds the release's rows. Counts, monitors and measured times must stay.
Estimated times may be estimated anew, and rows such as `[gc]`, fields and views may be added.
"""

import csv
import gzip
import io
import json
import re
from collections import Counter

import pytest

import instrumenter
from tests.released.surface import cli, inventory, reported, stored

RELEASE = inventory()
# The fields that tell rows apart, in the views that are compared figure by figure.
KEYS = {
    "methods": ["method", "loader"],
    "sites": ["method", "stack"],
    "tree": ["path"],
    "calls": ["method", "thread", "entry_ns"],
    "allocations": ["class", "loader"],
    "allocation-sites": ["class", "stack"],
    "jvms": ["jvm"],
}
# A row's number, the estimator's account of itself, and wording.
FREE = {"site", "estimated", "estimated_fields", "samples", "probe_ns", "cautions"}
FREE |= {"message", "reason"}
# These depend on the times of all rows, the estimated ones too.
SHARES = {"wall_percent", "cpu_percent", "total_percent", "cpu_vs_median", "outlier"}
TOTAL_OF = {
    "cpu": ("methods", "self_cpu_ns"),
    "wall": ("methods", "self_wall_ns"),
    "calls": ("methods", "calls"),
    "allocations": ("allocations", "count"),
    "bytes": ("allocations", "bytes"),
}


@pytest.fixture(scope="module", params=RELEASE["profiles"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def released(name):
    return reported(name)


@pytest.fixture(scope="module")
def profile(name):
    return instrumenter.load(stored(name))


def is_marker(row):
    return any(re.fullmatch(r"\[.*\]", row.get(key) or "") for key in ("method", "class", "name"))


def keyed(view, rows):
    path, found = [], {}
    for row in rows:
        if view == "tree":
            path[row["depth"] :] = [row]
            row = row | {"path": [each["method"] for each in path if not is_marker(each)]}
            del row["depth"]
        if not is_marker(row):
            key = json.dumps([row[field] for field in KEYS[view]])
            assert key not in found
            found[key] = row
    return found


def agrees(field, old, new):
    before, now = old[field], new[field]
    estimated = field in old.get("estimated_fields", ())
    # The release's tree left a self time unmarked even where samples had divided it.
    estimated |= "path" in old and field.startswith("self_") and field in new["estimated_fields"]
    is_time = field.endswith("_ns") and field not in ("entry_ns", "exit_ns", "duration_ns")
    if field in SHARES or (is_time and (estimated or before is None)):
        return now is None or now >= 0
    if field == "threads" and old.get("calls", 0) is None:
        return set(now) == set(before)  # the numbers are samples
    if is_time:
        return now == pytest.approx(before, rel=0.02, abs=20_000)
    if isinstance(before, float) or (estimated and before is not None):
        return now == pytest.approx(before, rel=0.01)
    return now == before


def total(rows, field):
    return sum(row[field] or 0 for row in rows)


@pytest.mark.parametrize("view", KEYS)
def test_counts_and_measured_times_are_the_releases(profile, released, view):
    old, new = keyed(view, released["views"][view]), keyed(view, profile.rows(view))
    if view in ("sites", "tree"):  # which stacks get uncounted time is the estimator's choice
        old, new = ({key: row for key, row in each.items() if row["calls"]} for each in (old, new))
    assert sorted(new) == sorted(old)
    changed = [
        (key, field, row[field], new[key][field])
        for key, row in old.items()
        for field in row
        if field not in FREE and not agrees(field, row, new[key])
    ]
    assert changed == []


@pytest.mark.parametrize("view", [view for view in RELEASE["views"] if view not in KEYS])
def test_threads_locks_and_collections_are_the_releases(profile, released, view):
    fields = sorted(RELEASE["views"][view].keys() - {"message", "reason"})

    def figures(rows):
        texts = (json.dumps({field: row[field] for field in fields}) for row in rows)
        rounded = (json.loads(text, parse_float=lambda x: round(float(x), 6)) for text in texts)
        return Counter(json.dumps(row, sort_keys=True) for row in rounded if not is_marker(row))

    rows = [row for row in profile.rows(view) if row.get("kind") != "hot-line"]  # a later kind
    assert figures(rows) == figures(released["views"][view])


@pytest.mark.parametrize("field", ["self_wall_ns", "self_cpu_ns"])
@pytest.mark.parametrize("view", ["methods", "tree"])
def test_estimates_keep_the_total_and_the_hottest_method(profile, released, view, field):
    old, new = released["views"][view], profile.rows(view)
    assert all((row[field] or 0) >= 0 for row in new)
    # The release left the probes' time out, and a row of its own may now hold it.
    probes = total(released["views"]["methods"], "probe_ns")
    assert 0.75 * total(old, field) <= total(new, field) <= 1.25 * total(old, field) + probes

    def ranked(rows):
        timed = [row for row in rows if row[field] and not is_marker(row)]
        return sorted(timed, key=lambda row: -row[field])

    if (before := ranked(old)) and before[0][field] > 1.5 * before[1][field]:
        assert ranked(new)[0]["method"] == before[0]["method"]


def test_the_recordings_are_the_releases(profile, released):
    def kept(old, new):
        if isinstance(old, dict):
            return {key: kept(value, new[key]) for key, value in old.items()}
        if isinstance(old, list) and len(old) == len(new):
            return list(map(kept, old, new))
        return new

    assert kept(released["recordings"], profile.recordings) == released["recordings"]
    assert len(profile.warnings) == len(released["warnings"])


def test_saving_and_merging_lose_nothing(name, profile, tmp_path):
    profile.save(tmp_path / "saved.wrench")
    cli("merge", stored(name), "-o", tmp_path / "merged.wrench")
    for copy in ("saved.wrench", "merged.wrench"):
        again = instrumenter.load(tmp_path / copy)
        for view in RELEASE["views"]:
            assert again.rows(view) == profile.rows(view), (copy, view)


@pytest.mark.parametrize("view", RELEASE["views"])
def test_every_format_shows_the_view(name, profile, view):
    rows = profile.rows(view)
    assert rows or rows.why_empty
    for format_name in RELEASE["table_formats"]:
        output = cli("report", stored(name), "-v", view, "-f", format_name)
        if format_name == "json":
            assert output.json == rows
        elif format_name in ("csv", "tsv"):
            dialect = "excel" if format_name == "csv" else "excel-tab"
            table = csv.DictReader(io.StringIO(output.text), dialect=dialect)
            assert len(list(table)) == len(rows)
            assert not rows or {*table.fieldnames} >= {*RELEASE["views"][view]}
        else:
            assert len(output.text.splitlines()) > (2 if rows else 0), format_name


def test_exports_hold_the_whole_profile(name, profile, released):
    def export(format_name, *options):
        return cli("report", stored(name), "-f", format_name, *options)

    assert export("html").text.lower().startswith("<!doctype html>")
    for metric in released["metrics"]:
        view, field = TOTAL_OF[metric]
        whole = pytest.approx(total(profile.rows(view), field), rel=0.001)
        lines = export("collapsed", "--metric", metric).text.splitlines()
        assert sum(int(line.split()[-1]) for line in lines) == whole, metric
        threads = export("speedscope", "--metric", metric).json["profiles"]
        assert sum(sum(thread["weights"]) for thread in threads) == whole, metric
        strings = gzip.decompress(export("pprof", "--metric", metric).data)
        assert re.search(rb"depot\.Depot|till\.Till|Wrong", strings), metric
