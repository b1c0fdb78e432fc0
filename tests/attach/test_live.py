"""The live view, driven by keys at 80 by 24 while it is attached to a real JVM."""

import asyncio
import functools
import io
import re
import shutil
import sys
import threading
import time
from collections import deque

import pytest
from textual import events, messages
from textual.app import App
from textual.notifications import Notify

import instrumenter
from instrumenter.cli.ending import EndRequest
from instrumenter.cli.status_line import StatusLine
from instrumenter.cli.watching import watch
from instrumenter.config import load_config
from instrumenter.config.writing import as_yaml
from instrumenter.live import output
from instrumenter.live.app import LiveApp
from instrumenter.live.chooser import Chooser
from instrumenter.live.feed import Feed
from instrumenter.live.sheet import Sheet
from instrumenter.live.table import RowTable
from instrumenter.recording.destination import Destination
from instrumenter.views.view import Column
from tests.attach.targets import DESK, SELL, calls, server
from tests.support import PATIENCE_SECONDS, running

CONFIG = {"include": DESK, "mode": "exact", "interval": "100ms"}
CHORES = events.Callback, events.Idle, events.Timer, messages.Update, messages.Layout


class Terminal:
    def __init__(self, app):
        self.app = app
        self._messages = 0
        self._notices = []

    def hear(self, message):
        if isinstance(message, Notify):
            self._notices.append(message.notification.message)
        self._messages += not isinstance(message, CHORES)

    def text(self):
        return "\n".join(line.text for line in self.app.screen._compositor.render_strips())

    async def press(self, *keys, then=None):
        """Textual's pilot waits for an idle CPU, which says nothing on a loaded machine."""
        self._notices.clear()
        for key in keys:
            self.app.simulate_key(key)
            await self._settle()
        return then and await self.shows(then)

    async def quit(self, key):
        self.app.simulate_key(key)
        await self.until(lambda: self.app.return_code is not None)

    async def shows(self, pattern):
        """A notice counts even once it has left the screen, which it does by the clock."""
        return await self.until(
            lambda: re.search(pattern, "\n".join([self.text(), *self._notices]), re.MULTILINE)
        )

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert time.monotonic() < deadline, f"it never happened in\n{self.text()}"
            await asyncio.sleep(0.03)
        return result

    async def _settle(self):
        """Empties the queues on a key's way up to the app, until no message leads to another."""
        before = None
        while before != self._messages:
            before = self._messages
            for node in (self.app.focused or self.app.screen).ancestors_with_self:
                if node.call_later((reached := asyncio.Event()).set):
                    await reached.wait()


def drive(app, script, width=80):
    async def run():
        terminal = Terminal(app)
        options = {"size": (width, 24), "notifications": True, "message_hook": terminal.hear}
        async with app.run_test(**options):
            await script(terminal)

    asyncio.run(run())
    if isinstance(app, LiveApp):
        app.worker.shutdown()


@pytest.fixture(scope="module")
def desk():
    with server() as started:
        yield started


@pytest.fixture
def feed(desk):
    with instrumenter.attach(desk.pid, CONFIG) as session:
        made = Feed(session)
        made.poll()
        yield made


def test_rows_lead_to_sites_stacks_and_threads(desk, feed, tmp_path):
    async def script(terminal):
        desk.ask("sell 1234")
        await terminal.shows(r"Till\.tax\S* +1,234 .*%")
        table = terminal.app.panes["cpu"].table
        seen = set()
        for _ in table.sheet.columns:
            await terminal.press("right")
            (title,) = (c.title for c in table.sheet.columns if c.field == table.sheet.sorted_by)
            await terminal.shows(re.escape(title) + "[▲▼]")
            seen.add(title)
        assert len(seen) == len(table.sheet.columns) >= 11
        while table.sheet.sorted_by != "method":
            await terminal.press("left")
        await terminal.press("r", then=r"method▼.*\n.*Till\.tax")
        await terminal.press("slash", *"desk.till", "enter")
        found = []
        for key in "nnN":
            await terminal.press(key)
            found.append(table.row["method"])
        assert found == [SELL, "com.example.desk.Till.<init>(int)", SELL]
        await terminal.press("t", then=r"(?s)threads of Till.sell.*^main .*100.0% +1,234")
        await terminal.press("escape", "l", then="lines of Till.sell")
        await terminal.press("escape", "enter", then=r"1,234 .*Desk\.serve\(Desk\.java:\d+\)")
        await terminal.press("enter", then=r"2 +com\.example\.desk\.Desk\.main\(")
        await terminal.press("t", then=r"(?s)threads of the site.*^main .*1,234")
        await terminal.press("2", then=r"Till +1,234 ")
        await terminal.press("enter", then=r"(?s)sites of Till.*1,234")
        await terminal.press("w", then="Save a profile as")
        terminal.app.screen.query_one("Input").value = str(tmp_path / "saved.wrench")
        await terminal.press("enter", then="Saved")
        await terminal.press("question_mark", then="restore the classes and quit")
        await terminal.press("escape")
        await terminal.quit("q")

    app = LiveApp(feed)
    drive(app, script)
    assert app.return_value is True
    assert calls(instrumenter.load(tmp_path / "saved.wrench"))[SELL] == 1234


def test_clearing_one_tab_leaves_the_others(desk, feed):
    async def script(terminal):
        desk.ask("sell 100")
        await terminal.shows(r"Till\.tax\S* +100 ")
        await terminal.press("c", then="Cleared this tab")
        desk.ask("sell 11")
        await terminal.shows(r"Till\.tax\S* +11 ")
        await terminal.press("2", then=r"Till +111 ")
        await terminal.press("C", then="Cleared all")
        desk.ask("sell 7")
        await terminal.shows(r"Till +7 ")

    drive(LiveApp(feed), script)
    assert calls(feed.finish())[SELL] == 7


def test_the_config_is_checked_applied_and_saved(desk, feed, tmp_path):
    async def script(terminal):
        desk.ask("sell 20")
        await terminal.press("6", then=r"\d loaded classes matched")
        await terminal.press("tab")
        await terminal.press("f7", *r".*Til(", then="is no Java regex")
        await terminal.press("ctrl+r")
        await terminal.press("backspace", "l", then=r"(?s)desk\.Till.*1 loaded class matched")
        assert feed.session.config.include == (DESK,)
        await terminal.press(*r"\.tax", "tab", "tab", "space", then="Methods of up to")
        terminal.app.query_one("#gc-on").value = False
        terminal.app.query_one("#clear").value = False
        terminal.app.query_one("#threads").value = "soon"
        await terminal.shows("threads cannot be 'soon'")
        terminal.app.query_one("#threads").value = "250ms"
        await terminal.press("ctrl+r", then="Applied")
        desk.ask("sell 3")
        await terminal.press("ctrl+t", then=r"(?s)1 of 1\b.*Till\.tax\(long\) +instrumented")
        await terminal.press("ctrl+s", then="Save the config as")
        terminal.app.screen.query_one("Input").value = str(tmp_path / "next.yaml")
        await terminal.press("enter", then="Saved")
        await terminal.press("1", then=r"Till\.tax\S* +23 ")
        await terminal.shows(r"Till\.sell.* 20 ")

    drive(LiveApp(feed), script)
    narrow = {"match": "method", "include": r".*Till\.tax", "locks": "contention"}
    expected = load_config(CONFIG | narrow | {"gc": False, "threads": "250ms"})
    assert load_config(tmp_path / "next.yaml") == feed.session.config == expected


def test_threads_locks_and_gc_show_a_deadlock_and_collections():
    async def script(terminal):
        desk.ask("deadlock")
        await terminal.press("3", then=r"\[b\]clerk-0 +deadlock .*▒")
        await terminal.shows(r"(?s)cpu▼ +last +blocked +last.*Deadlock of 2 threads")
        assert "wrench-" not in terminal.text()
        await terminal.press("o", "left", "left", "left", "r", then="wrench-")
        await terminal.press("b", then=r"\[b\]clerk-0 +\S*Object +\[b\]clerk-1 .*yes")
        await terminal.press("enter", then=r"(?s)waits for java.lang.Object.*Desk\.takeBoth")
        await terminal.press("4", then=r"Object +\S*Desk\.takeBoth")
        await terminal.press("t", then=r"(?s)clerk-\d.*clerk-\d")
        await terminal.press("escape", "enter", then=r"(?s)waits.*clerk-\d.*clerk-\d")
        young, full = collect()
        await terminal.press("5", then=rf"(?s) {full} pauses.*collections a second.*█.*heap used")
        await terminal.press("right", then=f" {young} pause")
        await terminal.press("left", "3", "escape", "escape", "c", then="Cleared")
        await terminal.press("5", then=f" {collect(beyond=full)[1]} pauses")

    def collect(beyond=0):
        """While native code pins an array, the JVM collects only the young, and that later."""
        young = full = 0
        while full < young + 3 or full <= beyond:
            young, full = map(int, desk.ask("gc").split())
        return young, full

    quiet_heap = "-XX:+UseSerialGC", "-Xms1g", "-Xmn800m", "-XX:MetaspaceSize=200m"
    with server(*quiet_heap) as desk, instrumenter.attach(desk.pid, CONFIG) as session:
        drive(LiveApp(Feed(session)), script)


def test_of_many_rows_only_those_in_sight_are_formatted():
    finished = set()
    rows = [{"method": f"a.B.m{number}()", "calls": number} for number in range(10_000)]
    columns = Column("method", "name", "method"), Column("calls", "count", "calls")

    def finish(row):
        finished.add(row["calls"])
        return row

    async def script(terminal):
        await terminal.app.mount(table := RowTable())
        table.focus().show(Sheet(columns, rows, key=["method"], sort=["calls"], finish=finish))
        await terminal.shows(r"calls▼ *\n.*m9999\(\) +9,999")
        await terminal.press("end", then=r"m0\(\) +0")

    drive(App(), script)
    assert len(finished) < 100


def test_starting_a_feature_clears_only_its_own_data(desk, feed):
    desk.ask("sell 5")
    feed.apply(load_config(CONFIG | {"gc": "200ms"}), clear=True)
    assert [len(feed.recordings(tab)) for tab in ("cpu", "gc")] == [2, 1]
    feed.apply(load_config(CONFIG | {"mode": "off"}), clear=True)
    assert calls(feed.profile("cpu"))[SELL] == 5
    feed.apply(load_config(CONFIG), clear=True)
    assert calls(feed.profile("cpu")) == {}


def test_the_figures_outlast_a_jvm_and_its_temporary_folder():
    with server() as desk:
        feed = Feed(instrumenter.attach(desk.pid, CONFIG))
        desk.ask("sell 6")
        feed.snapshot()
        desk.finish()
    shutil.rmtree(feed.session.mailbox.agent_folder)
    feed.poll()
    assert feed.state == "ended"
    assert calls(feed.finish())[SELL] == 6


def test_a_fault_in_the_view_saves_and_lets_the_application_run_on(
    desk, feed, tmp_path, monkeypatch
):
    monkeypatch.setattr(LiveApp, "run", functools.partialmethod(LiveApp.run, headless=True))
    monkeypatch.setattr(LiveApp, "_tick", lambda _: 1 / 0)
    desk.ask("sell 2")
    destination = Destination(tmp_path, "desk")
    assert watch(feed.session, destination, EndRequest(), StatusLine(quiet=True)) is False
    assert calls(instrumenter.load(destination.path))[SELL] == 2


def test_the_last_output_waits_for_a_slow_reader(monkeypatch):
    class Slow(io.BytesIO):
        def write(self, chunk):
            writing.set()
            assert overdue.wait(PATIENCE_SECONDS)
            return super().write(chunk)

    class Turn:
        """The write goes on only once `drain` has run out of patience and queues behind it."""

        def __init__(self, lock):
            self._lock, self.locked = lock, lock.locked

        def __enter__(self):
            overdue.set()
            self._lock.acquire()

        def __exit__(self, *_):
            self._lock.release()

    monkeypatch.setattr(output, "_DRAIN_SECONDS", 0.01)
    writing, overdue, target = threading.Event(), threading.Event(), Slow()
    with running([sys.executable, "-S", "-c", "print(end='last words')"]) as application:
        relay = output.Relay(application.stdout, target, deque())
        assert writing.wait(PATIENCE_SECONDS)
        relay._turn = Turn(relay._turn)
        relay.drain()
        assert target.getvalue() == b"last words"


def test_a_saved_config_reads_back_the_same(tmp_path):
    written = {"include": ["a'b: #c", "- é"], "mode": "off", "memory": "3MB", "delay": "1500ms"}
    config = load_config(written | {"threads": False, "locks": "2s", "jvm_options": ["-Da=b c"]})
    (tmp_path / "config.yaml").write_text(as_yaml(config), encoding="utf-8")
    assert load_config(tmp_path / "config.yaml") == config


def test_the_chooser_shows_a_jvm_that_starts_later():
    async def script(terminal):
        await terminal.shows("Attach to which JVM")
        with server() as late:
            table = terminal.app.query_one(RowTable)
            table.search = "com.example.desk.Desk"
            wanted = {"pid": late.pid, "command": table.search}.items()
            await terminal.until(lambda: any(wanted <= row.items() for row in table.sheet.rows))
            while table.row["pid"] != late.pid:
                table.find(1)
            await terminal.quit("enter")
            started.append(late.pid)

    started, chooser = [], Chooser()
    drive(chooser, script)
    assert [chooser.return_value] == started
