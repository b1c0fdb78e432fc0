"""Each export is read by the tool that it is meant for, and its totals are the tables'."""

import io
import json
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import gprof2dot
import jsonschema
import pytest

from instrumenter import load
from tests.support.cache import cached_folder
from tests.views.builder import MAIN, MS, Builder, shop

SPEEDSCOPE = "speedscope@1.25.0"
TOTALS = {
    "cpu": ("methods", "self_cpu_ns"),
    "wall": ("methods", "self_wall_ns"),
    "calls": ("methods", "calls"),
    "allocations": ("allocations", "count"),
    "bytes": ("allocations", "bytes"),
}


def tool(name):
    if shutil.which(name) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return shutil.which(name)


@pytest.fixture
def path(cli):
    builder = shop().call(f"{MAIN} a.Odd;name.<init>", wall=MS, cpu=MS, thread="线程")
    return builder.made("shop.Unwalked", 4).save("odd.wrench")


def total(path, metric, **options):
    view, field = TOTALS[metric]
    return sum(row[field] for row in load(path).rows(view, **options))


@pytest.mark.parametrize("metric", TOTALS)
def test_gprof2dot_reads_collapsed_stacks(cli, path, metric):
    out = cli("report", path, "-f", "collapsed", "--metric", metric).out
    graph = gprof2dot.CollapseParser(io.StringIO(out)).parse()
    assert graph[gprof2dot.SAMPLES] == total(path, metric)
    assert "java.util.ArrayList.forEach" in graph.functions


def test_collapsed_stacks_can_be_narrowed(cli, path):
    assert cli("report", path, "-f", "collapsed", "-m", "forEach", "--metric", "calls").out == (
        "shop.Main.main();java.util.ArrayList.forEach;shop.Cart.add() 100\n"
        "shop.Main.main();java.util.ArrayList.forEach;shop.Cart.add();shop.Cart.check() 100\n"
    )
    out = cli("report", path, "-f", "collapsed", "--thread", "线程").out
    assert out == f"shop.Main.main();a.Odd:name.<init>() {MS}\n"
    out, err = cli("report", path, "-f", "collapsed", "-m", "Unwalked", "--metric", "bytes")
    assert out == "[unsampled];new shop.Unwalked 64\n"
    assert "100% of the bytes in this export is estimated" in err


def test_a_profile_without_stacks_says_why(cli):
    err = cli("report", shop("count").save("c.wrench"), "-o", "c.pprof", exit_code=2).err
    assert "mode: count" in err
    assert not Path("c.pprof").exists()


@pytest.fixture(scope="module")
def speedscope_schema():
    npm = tool("npm")

    def fetch(folder):
        subprocess.run([npm, "pack", "--silent", SPEEDSCOPE], cwd=folder, check=True)

    with tarfile.open(
        next(cached_folder("speedscope", SPEEDSCOPE, fetch).glob("*.tgz"))
    ) as package:
        return json.load(package.extractfile("package/dist/release/file-format-schema.json"))


@pytest.mark.parametrize("metric", TOTALS)
def test_speedscope_files_follow_its_schema(cli, path, speedscope_schema, metric):
    cli("report", path, "-o", "a.speedscope.json", "--metric", metric)
    document = json.loads(Path("a.speedscope.json").read_text())
    jsonschema.validate(document, speedscope_schema)
    assert sum(sum(each["weights"]) for each in document["profiles"]) == total(path, metric)
    worker = next(each for each in document["profiles"] if each["name"] == "worker")
    assert worker["endValue"] == total(path, metric, thread="worker")
    assert len(worker["samples"]) == len(worker["weights"])
    assert document["shared"]["frames"][worker["samples"][0][0]] == {"name": "java.lang.Thread.run"}


def pprof_top(*options):
    """Each function's flat value, as `go tool pprof` reads `a.pprof`."""
    command = [tool("go"), "tool", "pprof", "-top", "-nodefraction=0", *options, "a.pprof"]
    out = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    rows = re.findall(r"^ *(\d+)[a-zA-Z]* +\S+% +\S+% +\S+ +\S+% +(.+)$", out, re.MULTILINE)
    return {name: int(flat) for flat, name in rows}


@pytest.mark.parametrize(("metric", "unit"), [("cpu", "ns"), ("calls", ""), ("bytes", "B")])
def test_go_reads_pprof(cli, path, metric, unit):
    cli("report", path, "-o", "a.pprof", "--metric", metric)
    options = [f"-unit={unit}"] * bool(unit)
    assert sum(pprof_top(*options).values()) == total(path, metric)
    worker = pprof_top(*options, "-tagfocus=thread=worker")
    assert sum(worker.values()) == total(path, metric, thread="worker")


def test_pprof_keeps_overloads_and_constructors_apart(cli):
    builder = Builder().call("a.B.<init>", calls=3).call("a.B.other", calls=5)
    methods = builder.data.methods
    methods[1] = methods[0]._replace(descriptor="(I)V")
    cli("report", builder.save("x.wrench"), "-o", "a.pprof", "--metric", "calls")
    assert pprof_top() == {"a.B.<init>()": 3, "a.B.<init>(int)": 5}
