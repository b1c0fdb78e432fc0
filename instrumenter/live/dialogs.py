"""The screens that come up over the live view."""

from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

T = TypeVar("T")

_HELP = """\
[b]Everywhere[/]
  0 to 7   choose a tab           w   save a profile
  c        clear this tab         p   freeze the screen; recording goes on
  C        clear all data         q   restore the classes and quit
[b]Tables[/]
  ← →      sort by another column, hidden ones too;  r  reverses
  Enter    the row's sites, then the site's stack;  Esc  goes back
  t        the threads of the row or site;  l  the lines of a method
  /        find;  n  next,  N  previous
[b]Routes[/]     Enter  slowest requests, then tree, then lines    s  statements
[b]Memory[/]     h  the heap and its survivors;  then f  their flame graph
[b]Threads[/]    b  blocked threads    s  who starts threads    o  wrench's own
[b]GC[/]         ← →  choose a collector
[b]Config[/]     Tab  next field    Ctrl-R  apply    Ctrl-S  save as YAML
           Ctrl-T  what is instrumented    Esc  leave the field
[b]Marks[/]
  ~  estimated     ?  from few samples     !  mostly the probe's time
  +  at least      -  unknown

To see what one action costs, press C just before it."""


class Dialog(ModalScreen[T]):
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > .box {
        width: 78; max-width: 100%; height: auto; max-height: 100%;
        padding: 0 1; border: round $primary; background: $surface;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", show=False)]


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,enter", "dismiss")]

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="box") as box:
            box.border_title = "Keys"
            yield Static(_HELP)


class FileName(Dialog[str]):
    def __init__(self, title: str, offered: str) -> None:
        super().__init__()
        self._title, self._offered = title, offered

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = self._title
            yield Input(self._offered, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.dismiss(event.value.strip())


class Leaving(Dialog[bool]):
    """Answers whether a launched application is to be stopped."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s,q,ctrl+c", "dismiss(True)"),
        Binding("r", "dismiss(False)"),
    ]

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = "Restore the classes and quit"
            yield Static("[b]s[/] stop the application    [b]r[/] let it run on    [b]Esc[/] stay")
