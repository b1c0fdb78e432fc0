"""What a terminal can show, and how wide text is on it."""

import os
import re
from typing import NamedTuple, TextIO

UNBOUNDED = 1_000_000

_EIGHTHS = " ▏▎▍▌▋▊▉"


class Style(NamedTuple):
    width: int = UNBOUNDED
    colour: bool = False
    unicode: bool = True

    @classmethod
    def of(cls, stream: TextIO, piped_width: int = UNBOUNDED) -> "Style":
        """The style for a stream. `COLUMNS` and `NO_COLOR` have their usual meanings."""
        try:
            width, is_terminal = os.get_terminal_size(stream.fileno()).columns or 80, True
        except (OSError, ValueError, AttributeError):
            width, is_terminal = piped_width, False
        columns = os.environ.get("COLUMNS", "")
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM", "dumb") == "dumb"
        return cls(
            max(20, int(columns) if columns.isdecimal() and int(columns) else width),
            colour=is_terminal and not plain,
            unicode=(getattr(stream, "encoding", None) or "utf").lower().startswith("utf"),
        )

    def bold(self, text: str) -> str:
        return self._paint("1", text)

    def dim(self, text: str) -> str:
        return self._paint("2", text)

    def accent(self, text: str) -> str:
        return self._paint("36", text)

    def warning(self, text: str) -> str:
        return self._paint("33", text)

    def bar(self, percent: float, cells: int) -> str:
        """A bar that fills `cells` characters at 100%, padded to that width."""
        full, eighths = divmod(round(min(100, max(0, percent)) * cells * 8 / 100), 8)
        if not self.unicode:
            return ("#" * (full + (eighths >= 4))).ljust(cells)
        return ("█" * full + _EIGHTHS[eighths].strip()).ljust(cells)

    def cut(self, text: str, width: int) -> str:
        """`text`, with its middle taken out if it is wider than `width`."""
        if text_width(text) <= width:
            return text
        gap = "…" if self.unicode else ".."
        kept = max(0, width - len(gap))
        while True:
            head = kept // 3
            short = text[:head] + gap + text[max(head, len(text) - kept + head) :]
            if text_width(short) <= width or not kept:
                return short
            kept -= 1

    def wrap(self, text: str, indent: str = "  ") -> list[str]:
        """A sentence as lines that fit. Long words and `code` stay whole, to be copied."""
        lines = [""]
        for word in re.findall(r"(?:`[^`]{1,200}`|[^ ])+", self.spell(text)):
            if lines[-1] and text_width(lines[-1]) + 1 + text_width(word) > self.width:
                lines.append(indent + word)
            else:
                lines[-1] += f" {word}" if lines[-1] else word
        return lines

    def spell(self, text: str) -> str:
        """`text` in the characters that this terminal has."""
        if self.unicode:
            return text
        return text.replace("µs", "us").encode("ascii", "backslashreplace").decode()

    def _paint(self, code: str, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour and text.strip() else text


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def pad(text: str, width: int, *, right: bool = False) -> str:
    space = " " * (width - text_width(text))
    return space + text if right else text + space
