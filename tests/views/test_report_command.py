import csv
import io
import json
import os
import shlex
import struct
import subprocess
import sys

import pytest
from docutils.core import publish_doctree
from markdown_it import MarkdownIt

import instrumenter
from instrumenter.analysis.names import ReadableNames, stable_name
from instrumenter.analysis.near_misses import nearest
from instrumenter.model import Method, ProfileData
from instrumenter.reports.style import Style, text_width
from instrumenter.reports.summary import render_summary, render_warnings
from instrumenter.reports.terminal_table import TerminalTable
from instrumenter.views.cells import Cells
from instrumenter.views.view import Column, view_names
from tests.support import WRENCH, environment, running
from tests.views.builder import MAIN, MS, Builder, shop

LONG = "org.example.some.very.long.packagename.AbstractSingletonFactoryBean.resolveTheCandidate"
HOSTILE = ["=1+1", "\x1b[2J\x1b]0;x\x07", "a|b`c*_<i>&$x$ \\ [y](z)", "线程一", "\ud800", "a\nb\tc"]


@pytest.fixture
def hostile(cli):
    builder = Builder(command="\x1b[31m.jar")
    for index, name in enumerate(HOSTILE):
        builder.call(f"{LONG}{index}", wall=(9 - index) * MS, thread=name)
    return builder.save("hostile.wrench")


@pytest.mark.parametrize("view", view_names())
def test_json_csv_and_python_hold_the_same_rows(cli, view):
    rows = json.loads(cli("report", "app.wrench", "--view", view, "-f", "json").out)
    assert rows == instrumenter.load("app.wrench").rows(view)
    for name, delimiter in (("csv", ","), ("tsv", "\t")):
        text = cli("report", "app.wrench", "--view", view, "-f", name).out
        parsed = list(csv.DictReader(io.StringIO(text), delimiter=delimiter))
        assert [list(row) for row in parsed] == [list(row) for row in rows]


@pytest.mark.parametrize("columns", [50, 80, 200])
def test_tables_fit_the_terminal(cli, hostile, columns):
    for path in ("app.wrench", hostile):
        for view in ("methods", "sites", "tree", "calls", "allocations", "instrumented"):
            lines = cli("report", path, "--view", view, columns=columns).out.splitlines()
            wide = [line for line in lines if text_width(line) > columns]
            assert all("wrench report" in line for line in wide), view


def test_a_narrow_table_keeps_the_method_and_the_sorted_column(cli, hostile):
    out = cli("report", hostile, "--sort", "p99", columns=80).out
    assert "resolveTheCandidate0()" in out
    assert "p99" in out.splitlines()[2]
    assert "No room for" in out


def test_packages_and_bars_go_before_a_name_is_cut_or_p99_is_dropped(cli):
    builder = Builder()
    for name in ("com.acme.shop.Seeder.lambda$seed$0", "com.acme.a.Id.of", "com.acme.b.Id.of"):
        builder.call(name, wall=MS, cpu=MS)
    _, _, titles, *rows = cli("report", builder.save("a.wrench"), columns=92).out.splitlines()[:6]
    names = [row.split()[0] for row in rows]
    assert names == ["Seeder.seed/lambda#0()", "com.acme.a.Id.of()", "com.acme.b.Id.of()"]
    assert "p99" in titles and "█" not in rows[0]


def test_a_word_wider_than_its_column_keeps_the_table_aligned():
    columns = [Column("sql", "prose", "sql"), Column("count", "count", "count")]
    text = "select " + ",".join(f"column_{n}" for n in range(9)) + " from " + "线" * 30
    cells = Cells(columns, [{"sql": text, "count": 7}], str)
    _, first, *rest = TerminalTable(cells, Style(width=40)).lines()
    assert first.endswith("7") and max(map(text_width, [first, *rest])) <= 40
    assert rest[0].endswith(",") and "".join(rest).count("线") == 30


def test_a_class_that_a_sample_names_is_no_twin_of_the_counted_one():
    rows = [{"class": "a.Item", "loader": loader} for loader in ("app", None)]
    column = Column("class", "name", "class")
    assert [Cells([column], rows, str).text(column, row) for row in rows] == ["a.Item"] * 2


def test_the_footer_leads_from_a_method_to_its_stacks_to_their_threads(cli):
    def follow(out):
        return cli(*shlex.split(out[out.rindex("wrench report") :])[1:]).out

    methods = cli("report", "app.wrench", "--sort", "calls").out
    assert "250 ms" in methods
    assert "25.0% █▌" in methods
    sites = follow(methods)
    assert "at java.util.ArrayList.forEach(ArrayList.java:1511)" in sites
    assert "on worker" in sites
    assert "at shop.Cart.add(Cart.java:41)" in follow(sites)


def test_only_tables_for_people_leave_rows_out(cli):
    builder = Builder()
    for index in range(25):
        builder.call(f"a.B.m{index}", wall=index)
    builder.save("many.wrench")
    for name in ("table", "markdown", "rst", "latex"):
        assert "5 more of 25 rows" in cli("report", "many.wrench", "-f", name).out
    assert "left out" not in cli("report", "many.wrench", "--limit", 0).out
    assert len(json.loads(cli("report", "many.wrench", "-f", "json").out)) == 25


def test_estimates_are_marked(cli):
    Builder("adaptive").made("a.X", 1000, [(MAIN, 0, 5)]).save("hot.wrench")
    out = cli("report", "hot.wrench", "--view", "allocation-sites").out
    assert "~1,000  ~16.0 kB" in out
    assert "~ estimated" in out


@pytest.mark.parametrize("name", ["table", "markdown", "rst", "latex", "csv", "tsv", "json"])
def test_escape_codes_stay_text(cli, hostile, name):
    for view in ("methods", "sites"):
        out = cli("report", hostile, "--view", view, "-f", name, columns=300).out
        assert "[2J" in out.replace("{[}", "[")
        assert not set(out) & {"\x1b", "\x07"}


def test_a_formula_stays_text(cli):
    builder = shop()
    builder.data.threads[0] = builder.data.threads[0]._replace(name="=1+1")
    out = cli("report", builder.save("x.wrench"), "--view", "calls", "-f", "csv").out
    assert {row["thread"] for row in csv.DictReader(io.StringIO(out))} == {"'=1+1", "worker"}


def test_documents_parse_and_keep_names_as_text(cli, hostile):
    page = MarkdownIt().enable("table").render(cli("report", hostile, "-f", "markdown").out)
    assert page.count("<tr>") == 1 + len(HOSTILE)
    assert r"<code>a|b`c*_&lt;i&gt;&amp;$x$ \ [y](z)</code>" in page
    for path, view, rows in ((hostile, "methods", len(HOSTILE)), ("app.wrench", "tree", 7)):
        text = cli("report", path, "--view", view, "-f", "rst").out
        tree = publish_doctree(text, settings_overrides={"halt_level": 2})
        assert tree.pformat().count("<row>") == 1 + rows
    assert r"c{*}\_\textless{}i\textgreater{}\&\$x\$" in cli("report", hostile, "-f", "latex").out


@pytest.mark.parametrize(
    ("name", "start"), [("a.md", "| method"), ("a.CSV", "method,"), ("a.txt", "Methods by")]
)
def test_the_extension_chooses_the_format(cli, tmp_path, name, start):
    assert cli("report", "app.wrench", "-o", name).out == ""
    assert (tmp_path / name).read_text("utf-8").startswith(start)


def test_an_empty_json_result_says_why_on_standard_error(cli):
    out, err = cli("report", "app.wrench", "--match", "nothing", "-f", "json")
    assert json.loads(out) == []
    assert "matches 'nothing'" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.wrench", "missing.wrench does not exist"),
        ("app.wrench -f jsn", "Did you mean json"),
        ("app.wrench -o app.wrench", "names a profile"),
        ("app.wrench -o no/such/folder.csv", "Cannot write no/such/folder.csv"),
        ("app.wrench --view calls --from soon", "--from"),
        ("app.wrench --view calls --from 2s --to 1s", "Swap them"),
        ("app.wrench --metric cpu", "use --sort"),
        ("app.wrench --open -f csv", "--open shows HTML"),
        ("app.wrench -f collapsed --limit 3", "whole stacks"),
        ("app.wrench -f collapsed --metric time", "Unknown --metric"),
        ("app.wrench -f collapsed --thread nobody", "leaves none"),
    ],
)
def test_a_mistake_exits_2_and_names_the_fix(cli, arguments, message):
    out, err = cli("report", *arguments.split(), exit_code=2)
    assert (out, message in err) == ("", True), err


def test_a_reader_that_stops_early_is_no_error(tmp_path):
    path = Builder().call("a.B.c " * 5000).save(tmp_path / "deep.wrench")
    with running([*WRENCH, "report", path, "--view", "tree", "-f", "json"]) as process:
        assert process.stdout.readline() == "[\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_the_summary_tells_the_whole_story():
    config = {"mode": "exact", "include": [r"shop\..*"], "include_chosen": True}
    cost = {"application_ns": 900 * MS, "timing_ns": 3 * MS, "own_threads_ns": 20 * MS}
    profile = shop(config=config, cost=cost, allocated_bytes=9000).profile()
    summary = render_summary(profile, "my app.wrench", Style(100, unicode=False))
    assert summary.isascii()
    for part in (
        "shop.Cart.add()",
        "shop.Item",
        "really allocated 9.00 kB",
        "5 methods in 4 classes; could not instrument 1",
        "own packages: shop.*",
        "timed calls 3.00 ms, its own threads 20.0 ms",
        "Next: wrench report 'my app.wrench'",
    ):
        assert part in " ".join(summary.split())
    assert render_warnings(profile) == ""


def test_warnings_are_all_that_quiet_leaves():
    profile = Builder(
        state="snapshot",
        errors=["java.lang.NullPointerException\n\tat x"],
        notes=[{"message": "JFR is missing", "warning": True}, {"message": "threads were folded"}],
        patterns=[
            {"pattern": r"shop\.Crat", "matches": 0},
            {"pattern": r"shop\.Cart\.add", "matches": 0, "method_match": "shop.Cart.add"},
            {"pattern": r"fine\..*", "matches": 3},
        ],
        loaded_classes=["java.lang.String", "shop.Cart"],
    ).profile()
    expected = ["snapshot", "NullPointer", "JFR is missing", "loaded: shop.Cart.", "match: method"]
    lines = render_warnings(profile).splitlines()
    assert all(part in line for part, line in zip(expected, lines, strict=True))
    assert "threads were folded" in render_summary(profile, "a.wrench")


def test_the_summary_imports_nothing_heavy(tmp_path):
    code = (
        "import sys, instrumenter; from instrumenter.reports.summary import render_summary;"
        "render_summary(instrumenter.load(sys.argv[1]), 'a'); print(*sys.modules)"
    )
    command = [sys.executable, "-c", code, shop().save(tmp_path / "a.wrench")]
    modules = subprocess.check_output(command, env=environment(), text=True).split()
    assert not {"tabulate", "typer", "yaml", "jpype", "rich", "difflib"} & set(modules)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"com\.exmaple\..*", ["com.example.Cart", "com.example.Invoice"]),
        ("invoice", ["com.example.Invoice"]),
        ("com/example/Cart", ["com.example.Cart", "com.example.Invoice"]),
        (r"zzz\.qqq\..*", []),
        (".*", []),
    ],
)
def test_near_misses(pattern, expected):
    assert (
        nearest(pattern, ["java.util.List", "com.example.Invoice", "com.example.Cart"]) == expected
    )


@pytest.mark.parametrize(
    ("name", "readable"),
    [
        ("a.Cart.lambda$add$0(int)", "a.Cart.add/lambda#0(int)"),
        ("a.Cart.lambda$new$2(Cart.java:9)", "a.Cart.<init>/lambda#2(Cart.java:9)"),
        ("a.CartKt.add$lambda$1(int)", "a.CartKt.add/lambda#1(int)"),
        ("a.Cart$.$anonfun$add$1(int)", "a.Cart$.add/lambda#1(int)"),
        ("a.Cart$$Lambda$14/0x0000000800c01.run()", "a.Cart.run() [lambda]"),
        ("a.Cart$$Lambda$14/0x0000000800c01.add()", "a.Cart.add() [lambda]"),
        ("a.Cart$$SpringCGLIB$$0.add()", "a.Cart.add() [Spring proxy]"),
        ("a.Cart$$EnhancerBySpringCGLIB$$1f2e", "a.Cart [Spring proxy]"),
        ("jdk.proxy2.$Proxy12.add()", "jdk.proxy2.$Proxy.add() [JDK proxy]"),
        ("my_app.core$valid_QMARK_.invoke(int)", "my-app.core/valid? invoke(int)"),
        ("clojure.core$map$fn__5935", "clojure.core/map/fn--5935"),
        ("clojure.lang.Numbers$LongOps.add()", "clojure.lang.Numbers$LongOps.add()"),
    ],
)
def test_readable_names(name, readable):
    assert (
        ReadableNames(ProfileData(methods=[Method("clojure.lang.RT")])).readable(name) == readable
    )


def test_only_a_clojure_program_is_demunged():
    assert ReadableNames(ProfileData()).readable("a.my_class$b.c()") == "a.my_class$b.c()"


def test_tables_show_readable_names_and_json_the_jvms(cli):
    Builder().call("a.Cart.lambda$add$0").save("x.wrench")
    assert "a.Cart.add/lambda#0()" in cli("report", "x.wrench").out
    rows = json.loads(cli("report", "x.wrench", "--match", "add/lambda", "-f", "json").out)
    assert [row["method"] for row in rows] == ["a.Cart.lambda$add$0()"]


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("a.B.lambda$f$0(int)", "a.B.lambda$f$7(int)", True),
        ("a.B.lambda$f$0(int)", "a.B.lambda$g$0(int)", False),
        ("a.B$$Lambda$14/0x00008c01.run", "a.B$$Lambda/0x00007f.run", True),
        ("a.B$$Lambda/0x00008c01.add", "a.B$$Lambda/0x00008c01.face", False),
        ("a.B$$EnhancerBySpringCGLIB$$1f.f()", "a.B$$EnhancerBySpringCGLIB$$2e.f()", True),
        ("a.B$$SpringCGLIB$$0.f()", "a.B.f()", False),
        ("jdk.proxy1.$Proxy3.f()", "jdk.proxy2.$Proxy12.f()", True),
        ("user$eval12$fn__13.invoke()", "user$eval140$fn__141.invoke()", True),
        ("a.B$1.run()", "a.B$2.run()", False),
    ],
)
def test_generated_names_match_across_runs(one, other, alike):
    assert (stable_name(one) == stable_name(other)) == alike


def test_open_writes_the_page_and_shows_it(cli, monkeypatch, tmp_path):
    shown = []
    monkeypatch.setattr("webbrowser.open", shown.append)
    assert "no browser" in cli("report", "app.wrench", "-o", "app.html", "--open").err
    assert shown == [(tmp_path / "app.html").resolve().as_uri()]
    assert "<title>app.jar · wrench</title>" in (tmp_path / "app.html").read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gives_the_width_and_the_colours(monkeypatch):
    import fcntl
    import termios

    monkeypatch.setattr(os, "environ", {"TERM": "xterm"})
    leader, follower = os.openpty()
    with open(leader), open(follower, "w", encoding="ascii") as terminal:
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 97, 0, 0))
        assert Style.of(terminal) == Style(97, colour=True, unicode=False)
        os.environ["NO_COLOR"] = "1"
        assert not Style.of(terminal).colour
    assert Style.of(io.StringIO()) == Style()
