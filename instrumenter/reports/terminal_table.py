"""Lays rows out to fit a terminal: drops packages, then bars, then the columns least missed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from instrumenter.analysis.query import Row
from instrumenter.reports.style import Style, pad, text_width
from instrumenter.views.cells import FIGURE_KINDS, Cells, callers, printable, threads_text
from instrumenter.views.view import Column

_GAP = "  "
_BAR = 6
_DEEPEST_INDENT = 16
# The width below which a column of this kind is squeezed only when none can be dropped.
_COMFORTABLE = {"name": 34, "text": 18, "threads": 24, "prose": 30, "route": 44}
_NARROWEST = 8
_PACKAGE = re.compile(r"(?<![\w$.])(?:[a-z_]\w*\.)+(?=[\w$]*[A-Z$])(?![\w$]*\()")
_CLOJURE_NAMESPACE = re.compile(r"^(?:[a-z][\w-]*\.)+(?=[a-z][\w-]*/)")


@dataclass
class _Laid:
    column: Column
    texts: list[str]
    indents: list[str]
    marks: list[str]
    width: int = 0  # of the text, without what follows it
    has_bar: bool = False

    @property
    def tail(self) -> int:
        """The width of the bar or the marks."""
        return _BAR + 1 if self.has_bar else self._marks_width

    @cached_property
    def bare_width(self) -> int:
        """Of names without their packages."""
        return self.width_of(_with_less_of_packages(self.texts, self.indents, 0))

    def width_of(self, texts: list[str]) -> int:
        widths = map(text_width, map(str.__add__, self.indents, texts))
        return max(len(self.column.title or ""), *widths)

    @cached_property
    def _marks_width(self) -> int:
        return max(map(len, self.marks))


class TerminalTable:
    """A table's lines. `hidden` is the columns that did not fit."""

    def __init__(
        self, cells: Cells, style: Style, keep: str | None = None, frames: int | None = 3
    ) -> None:
        """`keep` is a field never to drop; `frames` is how much of a stack to show, or all."""
        self._cells, self._style, self._frames = cells, style, frames
        has_stack = any(column.kind == "stack" for column in cells.columns)
        self._below = [c for c in cells.columns if has_stack and c.kind in ("stack", "threads")]
        self._laid = [self._lay(column) for column in cells.columns if column not in self._below]
        self._stacks_shown: defaultdict[object, list[list[str]]] = defaultdict(list)
        self._fit(keep)
        self.shown = [laid.column for laid in self._laid] + self._below
        self.hidden = [column for column in cells.columns if column not in self.shown]

    def lines(self) -> Iterator[str]:
        style = self._style
        titles = [self._aligned(laid, laid.column.title or "") for laid in self._laid]
        padded = (title + " " * laid.tail for title, laid in zip(titles, self._laid, strict=True))
        yield style.bold(_GAP.join(padded).rstrip())
        for index, row in enumerate(self._cells.rows):
            cells = [self._cell_lines(laid, index, row) for laid in self._laid]
            for line in range(max(map(len, cells))):
                yield _GAP.join(
                    cell[line] if line < len(cell) else " " * (laid.width + laid.tail)
                    for cell, laid in zip(cells, self._laid, strict=True)
                ).rstrip()
            for column in self._below:
                yield from map(style.dim, self._details(column, row))

    def _lay(self, column: Column) -> _Laid:
        cells, rows = self._cells, self._cells.rows
        texts = [self._style.spell(cells.text(column, row)) for row in rows]
        indents = [_indent(row.get("depth") or 0) if column.kind == "name" else "" for row in rows]
        laid = _Laid(column, texts, indents, [cells.marks(column, row) for row in rows])
        laid.width = laid.width_of(texts)
        laid.has_bar = column.kind == "percent" and not column.signed
        return laid

    def _fit(self, keep: str | None) -> None:
        def comfortable(laid: _Laid) -> int:
            kind = "route" if laid.column.field == "route" else laid.column.kind
            wanted = _COMFORTABLE.get(kind, laid.width) + max(map(len, laid.indents))
            if laid.column.kind == "name":
                wanted = min(max(wanted, self._style.width // 3), laid.bare_width)
            return min(laid.width, wanted)

        def excess(widths: Iterator[int]) -> int:
            fixed = sum(laid.tail + len(_GAP) for laid in self._laid) - len(_GAP)
            return sum(widths) + fixed - self._style.width

        while excess(map(comfortable, self._laid)) > 0:
            spare = [laid for laid in self._laid if laid.column.spare and laid.column.field != keep]
            first = max(reversed(spare), key=lambda laid: laid.column.spare, default=None)
            bars = [laid for laid in self._laid if laid.has_bar]
            # A bar only repeats a figure, so it goes before any figure does.
            if bars and (first is None or first.column.kind in FIGURE_KINDS):
                bars[-1].has_bar = False
            elif first:
                self._laid.remove(first)
            else:
                break
        for laid in (laid for laid in reversed(self._laid) if laid.column.kind == "name"):
            if (over := excess(each.width for each in self._laid)) > 0:
                room = max(laid.bare_width, laid.width - over)
                laid.texts = _with_less_of_packages(laid.texts, laid.indents, room)
                laid.width = laid.width_of(laid.texts)
        # Names are cut last.
        flexible = [laid for laid in reversed(self._laid) if laid.column.kind in _COMFORTABLE]
        flexible.sort(key=lambda laid: laid.column.kind == "name")
        for laid in flexible:
            over = max(0, excess(each.width for each in self._laid))
            laid.width = max(comfortable(laid), laid.width - over)
        for _ in range(excess(each.width for each in self._laid)):
            if wide := [laid for laid in flexible if laid.width > _NARROWEST]:
                max(wide, key=lambda laid: (laid.column.kind != "name", laid.width)).width -= 1
        for laid in flexible:
            if laid.column.kind == "name":
                laid.texts = shorten_all(laid.texts, laid.indents, laid.width, self._style)

    def _aligned(self, laid: _Laid, text: str) -> str:
        text = self._style.cut(text, laid.width)
        return pad(text, laid.width, right=laid.column.kind in FIGURE_KINDS)

    def _cell_lines(self, laid: _Laid, index: int, row: Row) -> list[str]:
        style, column, text = self._style, laid.column, laid.texts[index]
        if column.kind == "prose":
            wrapped = style._replace(width=laid.width).wrap(text, indent="")
            return [pad(part, laid.width) for line in wrapped for part in _broken(line, laid.width)]
        if laid.has_bar:
            tail = " " + style.accent(style.bar(row[column.field] or 0, _BAR))
        else:
            tail = style.warning(laid.marks[index].ljust(laid.tail))
        return [self._aligned(laid, text) + tail]

    def _details(self, column: Column, row: Row) -> Iterator[str]:
        style, value, margin = self._style, row[column.field], " " * 6
        if not value:
            return
        if column.kind == "threads":
            text = printable(threads_text(value, None if self._frames is None else 4))
            narrower = style._replace(width=style.width - len(margin))
            yield from (margin + line for line in narrower.wrap(f"on {text}", indent="   "))
            return
        frames = value if self._frames is None else callers(row, value)
        previous = -1
        for position in self._telling_frames(row, frames):
            if position > previous + 1:
                yield f"{margin}... {position - previous - 1:,} more"
            if position < len(frames):
                name = style.spell(printable(self._cells.readable(frames[position])))
                room = style.width - len(margin) - 3
                yield f"{margin}at {shorten_all([name], [''], room, style)[0]}"
            previous = position

    def _telling_frames(self, row: Row, frames: list[str]) -> list[int]:
        """The first frames, the one that tells this stack from those above it, and the end."""
        if self._frames is None or len(frames) <= self._frames + 1:
            return list(range(len(frames) + 1))
        earlier = self._stacks_shown[row.get("method") or row.get("class")]
        parting = max((_shared_length(frames, other) for other in earlier[-20:]), default=0)
        earlier.append(frames)
        return sorted({*range(self._frames), parting, len(frames)})


def _broken(line: str, width: int) -> list[str]:
    """A word that is wider than its column, as a select's list is, breaks after a comma."""
    parts = [""]
    for letter in line:
        if text_width(parts[-1] + letter) > width:
            head, comma, rest = parts[-1].rpartition(",")
            parts[-1:] = [head + comma, rest] if comma else [rest, ""]
        parts[-1] += letter
    return parts


def shorten_all(names: list[str], indents: list[str], width: int, style: Style) -> list[str]:
    """Names that fit `width`."""
    fitted = []
    for indent, name in zip(indents, _with_less_of_packages(names, indents, width), strict=True):
        if len(indent) + text_width(name) > width:
            name = re.sub(r"\([^):]{3,}\)", "(…)" if style.unicode else "(..)", name)
        fitted.append(indent + style.cut(name, max(_NARROWEST, width - len(indent))))
    return fitted


def _with_less_of_packages(names: list[str], indents: list[str], width: int) -> list[str]:
    """Packages go from all names or from none, so that names stay comparable."""

    def fit(names: list[str]) -> bool:
        return max(map(text_width, map(str.__add__, indents, names)), default=0) <= width

    names = names if fit(names) else list(map(_without_parameter_packages, names))
    return names if fit(names) else _without_packages(names)


def _without_parameter_packages(name: str) -> str:
    head, bracket, rest = name.partition("(")
    return name if ":" in rest else head + bracket + _PACKAGE.sub("", rest)


def _without_packages(names: list[str]) -> list[str]:
    """Names that only their packages tell apart keep them."""
    bare = {name: _without_package(name) for name in names}
    uses = Counter(bare.values())
    return [bare[name] if uses[bare[name]] == 1 else name for name in names]


def _without_package(name: str) -> str:
    head, bracket, _ = name.partition("(")
    package = _CLOJURE_NAMESPACE.match(head) or _PACKAGE.match(head + bracket)
    return name[package.end() :] if package else name


def _indent(depth: int) -> str:
    return " " * depth if depth <= _DEEPEST_INDENT else f"{depth:>{_DEEPEST_INDENT}} "


def _shared_length(left: list[str], right: list[str]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((i for i, (a, b) in pairs if a != b), min(len(left), len(right)))
