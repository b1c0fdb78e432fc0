"""Lines of characters that run along the time of a recording."""

from instrumenter.model.units import format_time
from instrumenter.reports.style import Style, pad, text_width
from instrumenter.views.cells import printable

_WIDEST = 120
_LONGEST_LABEL = 28


class TimeAxis:
    """Lays out labelled lines of `cells` characters over one window."""

    def __init__(self, labels: list[str], window: tuple[int, int], style: Style) -> None:
        self._window, self._style = window, style
        width = min(style.width, _WIDEST)
        longest = max(text_width(self._text(label)) for label in labels)
        self._label_width = min(longest, _LONGEST_LABEL, width // 3)
        self.cells = width - self._label_width - 2

    def line(self, label: str, drawn: str) -> str:
        label = self._style.cut(self._text(label), self._label_width)
        return f"{pad(label, self._label_width)}  {drawn}".rstrip()

    def scale(self) -> str:
        start, end = (self._style.spell(format_time(ns)) if ns else "0" for ns in self._window)
        return self.line("", self._style.dim(start + end.rjust(self.cells - len(start))))

    def heights(self, values: list[float]) -> str:
        """A bar for each cell, as high as its share of the greatest. Only 0 is blank."""
        bars = "▁▂▃▄▅▆▇█" if self._style.unicode else "_.-:=+*#"
        top = max(values, default=0)
        return "".join(bars[round(value / top * 7)] if value > 0 else " " for value in values)

    def _text(self, label: str) -> str:
        return self._style.spell(printable(label))
