"""The Config tab."""

import asyncio
import dataclasses
from collections.abc import Callable
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.message import Message
from textual.widgets import Button, Checkbox, Input, Label, Select, Static, TextArea

from instrumenter.analysis.query import Query
from instrumenter.config import Config, load_config
from instrumenter.config.settings import MODES
from instrumenter.config.writing import duration_text
from instrumenter.errors import WrenchError
from instrumenter.live.calls import no_profile
from instrumenter.live.feed import Feed
from instrumenter.live.pane import Level, Pane, TablePane
from instrumenter.live.sheet import Sheet
from instrumenter.live.table import RowTable
from instrumenter.model.units import counted
from instrumenter.recording.session import Session
from instrumenter.views.cells import printable
from instrumenter.views.selection import select
from instrumenter.views.view import Column

_TYPING_PAUSE_SECONDS = 0.05


class _Tick(Checkbox):
    """Textual's own shows its state by colour alone."""

    def watch_value(self) -> None:
        super().watch_value()
        self.on_mount()

    def on_mount(self) -> None:
        self.BUTTON_INNER = "X" if self.value else " "
        self.refresh()


class ConfigPane(Pane):
    DEFAULT_CSS = """
    ConfigPane {
        #form { width: 48; padding: 0 1; scrollbar-size-vertical: 1; }
        #form > Horizontal { height: 1; }
        #include { height: 3; }
        #exclude { height: 2; }
        TextArea, Input { background: $panel; }
        #verdict { height: 3; color: $text-success; }
        #verdict.wrong { color: $text-error; }
        #form Checkbox, #form .switch { width: 16; background: transparent; }
        #form .wide { width: auto; }
        Select { width: 15; }
        #form Input { width: 8; }
        #form .every { padding: 0 1; }
        #buttons { margin-top: 1; }
        Button { margin-right: 1; min-width: 0; }
        RowTable { width: 1fr; }
        TablePane { display: none; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+r", "apply", "apply", priority=True),
        Binding("ctrl+s", "save", "save YAML", priority=True),
        Binding("ctrl+t", "instrumented", "instrumented", priority=True),
        Binding("escape", "leave", "leave"),
    ]

    @dataclasses.dataclass
    class Apply(Message):
        config: Config
        clear: bool

    @dataclasses.dataclass
    class Save(Message):
        config: Config

    def __init__(self, session: Session, chosen: list[str]) -> None:
        """`chosen` is the include in force, which the agent may have picked."""
        super().__init__()
        self._session = session
        self._chosen = session.config.include or tuple(chosen)
        self._matching = RowTable()
        self._matching.can_focus = False
        self._instrumented = TablePane(Level("Matched methods", _instrumented))

    def compose(self) -> ComposeResult:
        config = self._session.config
        with Horizontal(id="editor"):
            with VerticalScroll(id="form"):
                yield Label("Include: Java regexes, one to a line")
                yield TextArea("\n".join(self._chosen), id="include", compact=True)
                yield Label("Exclude")
                yield TextArea("\n".join(config.exclude), id="exclude", compact=True)
                yield _switch("match", "Match Class.method", config.match == "method", wide=True)
                yield Static(id="verdict", markup=False)
                with Horizontal():
                    yield _switch("calls", "CPU, memory", config.mode != "off")
                    yield _choice("mode", MODES[:-1], config.mode)
                with Horizontal():
                    yield _switch("locks-on", "Locks", config.locks != "off")
                    yield _choice("locks", ("contention", "trace"), config.locks)
                    yield from _every("locks_interval", config.locks_interval)
                for key, title in (("threads", "Threads"), ("gc", "GC")):
                    with Horizontal():
                        yield _switch(f"{key}-on", title, getattr(config, key) != 0)
                        yield from _every(key, getattr(config, key))
                with Horizontal():
                    yield Label("    Refresh", classes="switch")
                    yield from _every("interval", config.interval)
                yield _switch("clear", "Starting clears the data", True, wide=True)
                with Horizontal(id="buttons"):
                    yield Button("Apply", "primary", action="apply", compact=True)
                    yield Button("Save as YAML", action="save", compact=True)
                    yield Button("Instrumented", action="instrumented", compact=True)
            yield self._matching
        yield self._instrumented

    def enter(self) -> None:
        if self._instrumented.display:
            self._instrumented.enter()
        else:
            self.query_one("#form").focus()
            self._check()

    def gather(self, feed: Feed) -> Callable[[], None]:
        return self._instrumented.gather(feed) if self._instrumented.display else lambda: None

    def config(self) -> Config:
        """What the form says. Raises WrenchError if that is no config."""

        def is_on(name: str) -> bool:
            return self.query_one(f"#{name}", Checkbox).value

        def text(name: str) -> str | None:
            return self.query_one(f"#{name}", Input).value.strip() or None

        written: dict[str, object] = {
            key: [
                line
                for line in self.query_one(f"#{key}", TextArea).text.split("\n")
                if line.strip()
            ]
            for key in ("include", "exclude")
        }
        written |= {
            "match": "method" if is_on("match") else "class",
            "mode": self.query_one("#mode", Select).value if is_on("calls") else "off",
            "locks": self.query_one("#locks", Select).value if is_on("locks-on") else "off",
            **{key: text(key) if is_on(f"{key}-on") else "off" for key in ("threads", "gc")},
            **{key: text(key) for key in ("locks_interval", "interval")},
        }
        before = self._session.config
        return dataclasses.replace(
            load_config(written),
            stack_depth=before.stack_depth,
            memory=before.memory,
            jvm_options=before.jvm_options,
        )

    def action_apply(self) -> None:
        if config := self._valid_config():
            # The agent's own choice, shown in the form and left alone, is no change.
            before = self._session.config
            if not before.include and (config.include, config.match) == (
                self._chosen,
                before.match,
            ):
                config = dataclasses.replace(config, include=())
            self.post_message(self.Apply(config, self.query_one("#clear", Checkbox).value))

    def action_save(self) -> None:
        if config := self._valid_config():
            self.post_message(self.Save(config))

    def action_instrumented(self) -> None:
        editor = self.query_one("#editor")
        editor.display, self._instrumented.display = not editor.display, editor.display
        self.enter()
        self.post_message(self.Stale())

    def action_leave(self) -> None:
        if self._instrumented.display:
            self.action_instrumented()
        else:
            self.query_one("#form").focus()

    @on(Input.Submitted)
    def _submitted(self) -> None:
        self.action_apply()

    @on(TextArea.Changed)
    @on(Checkbox.Changed)
    @on(Input.Changed, "#form Input")
    def _edited(self) -> None:
        self._check()

    @work(exclusive=True)
    async def _check(self) -> None:
        await asyncio.sleep(_TYPING_PAUSE_SECONDS)
        verdict = self.query_one("#verdict", Static)
        try:
            config = self.config()
            count, names = await asyncio.to_thread(self._session.matches, config)
        except WrenchError as error:
            verdict.update(printable(_without_place(error)))
            verdict.add_class("wrong")
            return
        classes = counted(count, "loaded class", "loaded classes")
        verdict.update(
            f"{'Methods of up to ' if config.match == 'method' else ''}{classes} matched."
        )
        verdict.remove_class("wrong")
        title = "matching classes" if count == len(names) else f"the first {len(names):,} classes"
        rows = [{"class": name} for name in names]
        why = "No loaded class matches. A pattern must match the whole name."
        self._matching.show(Sheet([Column("class", "name", title)], rows, key=(), why_empty=why))

    def _valid_config(self) -> Config | None:
        try:
            return self.config()
        except WrenchError as error:
            self.notify(printable(_without_place(error)), severity="error", markup=False)
            return None


def _without_place(error: WrenchError) -> str:
    return str(error).removeprefix("config: ")


def _instrumented(feed: Feed) -> Sheet:
    if feed.current is None:
        return no_profile()
    return Sheet.of(select(feed.current, "instrumented", Query()), ("method", "loader"))


def _switch(name: str, title: str, value: bool, *, wide: bool = False) -> Checkbox:
    return _Tick(title, value, id=name, compact=True, classes="wide" if wide else "")


def _choice(name: str, choices: tuple[str, ...], value: str | None) -> Select[str]:
    value = value if value in choices else choices[0]
    return Select.from_values(choices, value=value, allow_blank=False, id=name, compact=True)


def _every(name: str, milliseconds: int | None) -> ComposeResult:
    yield Label("every", classes="every")
    usual = "1s" if name == "interval" else "refresh"
    yield Input(duration_text(milliseconds) if milliseconds else "", usual, id=name, compact=True)
