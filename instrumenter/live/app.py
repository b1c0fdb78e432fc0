"""The live view's frame: tabs, the status line, and the worker that feeds them."""

import asyncio
import contextlib
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ClassVar, TypeVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import ContentSwitcher, Footer, Static

from instrumenter.config import Config
from instrumenter.config.writing import as_yaml
from instrumenter.errors import WrenchError
from instrumenter.live import calls, dialogs, locks, routes
from instrumenter.live.collectors import GcPane
from instrumenter.live.feed import DATA_TABS, Feed
from instrumenter.live.heap import MemoryPane
from instrumenter.live.output import OutputPane, Streams
from instrumenter.live.pane import Pane, TablePane
from instrumenter.live.settings import ConfigPane
from instrumenter.live.terminal_app import TerminalApp
from instrumenter.live.threads import ThreadsPane
from instrumenter.recording.attach.mailbox import Progress
from instrumenter.recording.destination import Destination
from instrumenter.reports.style import Style
from instrumenter.storage.profile_file import paused_gc
from instrumenter.views.cells import printable

T = TypeVar("T")

_TITLES = ("Routes", "CPU", "Memory", "Threads", "Locks", "GC", "Config", "Output")
_POLL_SECONDS = 0.2
_STATES = {"waiting": "waiting out the delay", "ended": "the JVM has ended"}


class LiveApp(TerminalApp[bool]):
    """Returns False if the user wants a launched application to run on."""

    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #top { height: 1; background: $panel; }
    #tabs { width: auto; link-style: none; link-color: $text; }
    #status { width: 1fr; text-align: right; text-wrap: nowrap; text-overflow: ellipsis; }
    #status.idle { color: $text-warning; }
    ContentSwitcher { height: 1fr; }
    Toast { padding: 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(str(n), f"tab('{title.lower()}')", show=False)
            for n, title in enumerate(_TITLES)
        ),
        Binding("c", "clear_tab", "clear"),
        Binding("C", "clear_all", "all"),
        Binding("w", "save", "save"),
        Binding("p", "freeze", show=False),
        Binding("question_mark", "help", "help"),
        Binding("q,ctrl+c", "quit", "quit"),
    ]

    def __init__(
        self, feed: Feed, streams: Streams | None = None, must_end: Callable[[], bool] = bool
    ) -> None:
        """`streams` are those of a launched application. `must_end` is polled."""
        super().__init__()
        self.feed = feed
        self.tab = "cpu"
        self.worker = ThreadPoolExecutor(1)
        self._must_end = must_end
        self._stale = asyncio.Event()
        self._frozen = False
        self._has_routes = self._has_chosen = False
        self._progress: Progress | None = None
        self._warned: set[str] = set()
        self._status = Static(id="status", markup=False)
        self._tabs = Static(id="tabs")
        include = feed.current.recordings[0]["config"].get("include") if feed.current else None
        self.panes: dict[str, Pane] = {
            "routes": TablePane(routes.ROUTES),
            "cpu": TablePane(calls.rows_level(calls.CPU)),
            "memory": MemoryPane(),
            "threads": ThreadsPane(),
            "locks": TablePane(locks.LOCKS),
            "gc": GcPane(),
            "config": ConfigPane(feed.session, include or []),
            **({"output": OutputPane(streams)} if streams else {}),
        }
        for name, pane in self.panes.items():
            pane.id = f"{name}-tab"
        self._switcher = ContentSwitcher(*self.panes.values(), initial="cpu-tab")

    def compose(self) -> ComposeResult:
        yield Horizontal(self._tabs, self._status, id="top")
        yield self._switcher
        yield Footer(compact=True)

    def on_mount(self) -> None:
        sys.setswitchinterval(0.0005)  # the worker yields to a key ten times sooner
        self.feed.session.mailbox.on_progress = self._note_progress
        self._show_tab("cpu")
        self.set_interval(_POLL_SECONDS, self._tick)
        self._keep_current()

    def on_pane_stale(self) -> None:
        self._stale.set()

    def on_config_pane_apply(self, message: ConfigPane.Apply) -> None:
        self._do(lambda: self.feed.apply(message.config, clear=message.clear), "Applied.")

    def on_config_pane_save(self, message: ConfigPane.Save) -> None:
        self._ask_file(
            "Save the config as", "profile.yaml", lambda path: _write(message.config, path)
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.tab != "config" or action not in ("clear_tab", "clear_all")

    def on_key(self) -> None:
        self._has_chosen = True

    def action_tab(self, name: str) -> None:
        if name in self.panes:
            self._has_chosen = True
            self._show_tab(name)

    def _notice_routes(self) -> None:
        """The view turns to a service's routes, unless the user is already at work in it."""
        self._has_routes = True
        self._show_tab(self.tab if self._has_chosen else "routes")

    def _show_tab(self, name: str) -> None:
        self.tab = name
        self._switcher.current = f"{name}-tab"
        labels = []
        for number, title in enumerate(_TITLES[: len(self.panes)]):
            if title == "Routes" and name != "routes" and not self._has_routes:
                continue
            label = f"[@click=app.tab('{title.lower()}')]{title}[/]"
            paint = "b on $primary" if title.lower() == name else "on $panel"
            labels.append(f"[{paint}][dim]{number}[/] {label} [/]")
        self._tabs.update("".join(labels))
        self.panes[name].enter()
        self.refresh_bindings()
        self._stale.set()

    def action_clear_tab(self) -> None:
        pane, tab = self.panes[self.tab], self.tab
        if isinstance(pane, OutputPane):
            pane.lines.clear()
        elif tab in DATA_TABS:
            self._do(lambda: self.feed.clear([tab]), "Cleared this tab.")

    def action_clear_all(self) -> None:
        self._do(self.feed.clear, "Cleared all data.")

    def action_save(self) -> None:
        name = time.strftime(f"live-{self.feed.session.pid}-%Y%m%d-%H%M%S.wrench")
        self._ask_file("Save a profile as", name, self._save_profile)

    def action_freeze(self) -> None:
        self._frozen = not self._frozen

    def action_help(self) -> None:
        self.push_screen(dialogs.Help())

    async def action_quit(self) -> None:
        if "output" in self.panes and self.feed.state != "ended":
            self.push_screen(dialogs.Leaving(), self._leave)
        else:
            self.exit(True)

    def _leave(self, stop: bool | None) -> None:
        if stop is not None:
            self.exit(stop)

    async def _on_worker(self, task: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self.worker, task)

    @work
    async def _keep_current(self) -> None:
        while True:
            started = time.monotonic()
            asked = self._stale.is_set()
            self._stale.clear()
            try:
                show, warnings = await self._on_worker(lambda: self._gather(asked))  # noqa: B023
            except WrenchError as error:
                show, warnings = None, [str(error)]
            if show:
                show()
            if not self._has_routes and routes.has_routes(self.feed):
                self._notice_routes()
            for warning in set(warnings) - self._warned:
                self._warned.add(warning)
                self.notify(printable(warning), severity="warning", markup=False, timeout=10)
            # A large profile is read less often, which leaves time for keys.
            pause = max(_POLL_SECONDS, 2 * (time.monotonic() - started))
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._stale.wait(), pause)

    def _gather(self, asked: bool) -> tuple[Callable[[], None] | None, list[str]]:
        # A key is answered from the data at hand, and the next round brings it up to date.
        if not asked and (self._frozen or not self.feed.poll()):
            return None, []
        current = self.feed.current
        warnings = current.warnings if current else []
        if current and current.recordings[0]["state"] != "final" and self.feed.state != "ended":
            warnings = warnings[1:]  # the first says that it is no final profile
        with paused_gc():
            return self.panes[self.tab].gather(self.feed), warnings

    @work
    async def _do(self, task: Callable[[], object], done: str) -> None:
        try:
            await self._on_worker(task)
            self.notify(printable(done), markup=False, timeout=2)
        except WrenchError as error:
            self.notify(printable(str(error)), severity="error", markup=False, timeout=10)
        self._progress = None
        self._stale.set()

    def _ask_file(self, title: str, offered: str, write: Callable[[str], None]) -> None:
        def named(name: str | None) -> None:
            if name:
                self._do(lambda: write(os.path.expanduser(name)), f"Saved {name}.")

        self.push_screen(dialogs.FileName(title, offered), named)

    def _save_profile(self, path: str) -> None:
        profile = self.feed.snapshot()
        if profile is None:
            raise WrenchError("There is nothing to save yet.")
        profile.save(Destination(path, "live").path)

    def _note_progress(self, progress: Progress) -> None:
        self._progress = progress

    def _tick(self) -> None:
        if self._must_end():
            self.exit(True)
        feed, progress = self.feed, self._progress
        state = "frozen" if self._frozen else _STATES.get(feed.state, feed.state)
        if progress and progress.done < progress.total:
            bar = Style().bar(100 * progress.done / progress.total, 10)
            state = f"{'rewriting' if progress.rewriting else 'restoring'} [{bar}]"
        elif feed.state in ("recording", "stopped"):
            parts = feed.recordings(self.tab if self.tab in DATA_TABS else "cpu")
            state += f" {sum(p.recordings[0]['duration_ns'] or 0 for p in parts) / 1e9:,.0f} s"
        for fact in (feed.session.config.mode, f"JVM {feed.session.pid}"):
            if len(fact) + len(state) + 4 < self._status.size.width:
                state = f"{fact} · {state}"
        self._status.update(state + " ")
        self._status.set_class(self._frozen or feed.state != "recording", "idle")


def _write(config: Config, path: str) -> None:
    try:
        with open(path, "x", encoding="utf-8") as file:
            file.write(as_yaml(config))
    except FileExistsError:
        raise WrenchError(f"{path} exists, and it stays. Choose another name.") from None
    except OSError as error:
        raise WrenchError(f"Cannot write {path}: {error.strerror}. Choose another name.") from None
