"""The flame graphs that the page's own scripts fold, against profiles whose answers are known."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from instrumenter.reports.html.document import linked
from tests.html.test_figures import compared, sections_of
from tests.views.builder import MAIN, MS, Builder, shop

_FOLD = """(text) => {
  %s
  %s
  const [flames, stacks, metric, label, isInverted] = JSON.parse(text);
  const { scopes, leftOut } = $flame_scopes.scopesOf(flames, stacks, metric);
  const members = $flame_scopes.membersOf(scopes.find((each) => each.label === label));
  const graph = $flame_graph.flameGraph(flames, stacks, metric, members, isInverted);
  return JSON.stringify({ graph, scopes, leftOut });
}""" % (linked("flame_scopes"), linked("flame_graph"))  # noqa: UP031 - the braces are JavaScript's


@pytest.fixture(scope="module")
def fold(browser):
    page = browser.new_page()

    def fold(sections, metric, scope="All threads", inverted=False, frames="all"):
        given = [sections["flames"], sections[f"flame-{frames}"], metric, scope, inverted]
        return json.loads(page.evaluate(_FOLD, json.dumps(given)))

    return fold


@pytest.fixture(scope="module")
def frames_of(fold):
    def frames_of(sections, *choices, **more):
        """By their paths of short names, such as `main add`."""
        graph = fold(sections, *choices, **more)["graph"]
        frames, path = {}, []
        for index, depth in enumerate(graph["depth"]):
            if depth:
                name = sections["names"][graph["name"][index]]
                path[depth - 1 :] = [name.partition("(")[0].rpartition(".")[2]]
            frames[" ".join(path)] = {key: v[index] for key, v in graph.items() if key != "floor"}
        return frames

    return frames_of


@pytest.fixture(scope="module")
def sections():
    return sections_of(shop())


def test_frames_have_their_time_and_their_calls(frames_of, sections):
    frames = frames_of(sections, "cpu")
    add = frames["main forEach add"]
    assert (frames[""]["value"], add["value"], add["self"]) == (400 * MS, 300 * MS, 200 * MS)
    assert (add["calls"], frames["main forEach"]["calls"]) == (100, 0)
    assert frames_of(sections, "bytes")["main forEach add Item"]["value"] == 2400
    assert frames_of(sections, "cpu", frames="included")["main add"]["value"] == 300 * MS


def test_an_inverted_graph_divides_a_method_among_its_callers(frames_of, sections):
    frames = frames_of(sections, "cpu", inverted=True)
    figures = [(frames[p]["value"], frames[p]["calls"]) for p in ("add", "add forEach", "add run")]
    assert figures == [(239 * MS, 105), (200 * MS, 100), (39 * MS, 5)]


def test_a_thread_has_a_graph_of_its_own(frames_of, sections):
    frames = frames_of(sections, "wall", "worker")
    assert list(frames) == ["", "run", "run run", "run run add"]
    assert frames[""]["value"] == 550 * MS


def test_a_busy_thread_is_not_lost_among_idle_ones(fold):
    builder = Builder().call(MAIN, wall=MS, cpu=MS, thread="busy")
    for number in range(50):
        builder.call("a.Pool.idle", wall=100 * MS, thread=f"pool-{number}")
    folded = fold(sections_of(builder), "wall")
    scopes = {scope["label"]: scope["value"] for scope in folded["scopes"]}
    assert (scopes["All threads"], scopes["pool-*"], scopes["busy"]) == (5001 * MS, 5000 * MS, MS)
    assert folded["leftOut"] == 12


_PATHS = st.lists(st.sampled_from("abc"), min_size=1, max_size=5).map(tuple)


@settings(max_examples=25)
@given(times=st.dictionaries(_PATHS, st.integers(1, 50), min_size=1), inverted=st.booleans())
def test_every_frame_has_its_true_width(frames_of, times, inverted):
    builder, widths = Builder(), {}
    for path, wall in times.items():
        builder.call(" ".join(f"p.C.{name}" for name in path), wall=wall)
        for length in range(len(path) + 1):
            prefix = " ".join((path[::-1] if inverted else path)[:length])
            widths[prefix] = widths.get(prefix, 0) + wall
    frames = frames_of(sections_of(builder), "wall", inverted=inverted)
    assert {path: frame["value"] for path, frame in frames.items()} == widths


def test_a_stack_thousands_deep_needs_no_recursion(fold):
    sections = sections_of(Builder().call(" ".join(["a.B.c"] * 3000), wall=5))
    assert max(fold(sections, "wall", inverted=True)["graph"]["depth"]) == 3000


def test_a_differential_graph_shows_what_vanished_and_what_appeared(frames_of):
    before = Builder().call("a.B.old", wall=30 * MS).call("a.B.lambda$x$0", wall=100 * MS)
    after = Builder().call("a.B.new", wall=10 * MS).call("a.B.lambda$x$7", wall=105 * MS)
    frames = frames_of(compared(before, after), "wall")
    assert {
        path: (f["value"] // MS, f["delta"] // MS, f["heat"]) for path, f in frames.items()
    } == {
        "": (145, -15, -11),
        "x/lambda": (105, 5, 0),
        "old": (30, -30, -100),
        "new": (10, 10, 100),
    }


def test_a_differential_graph_is_narrowed_like_its_tables(frames_of):
    sections = compared(shop(), shop(adds=150), thread="main", match="check")
    assert frames_of(sections, "calls")[""]["delta"] == 50
