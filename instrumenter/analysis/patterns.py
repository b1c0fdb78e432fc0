"""A reader's regular expression, with a limit on the time that it may take."""

import math
import re
import time

from instrumenter.errors import WrenchError

# A sound pattern takes some microseconds for a name.
FREE_SECONDS = 2.0
SECONDS_A_NAME = 0.001
MOST_REPEATS = 100_000


class Pattern:
    """Python's syntax. Only the `regex` package can stop a search that backtracks."""

    def __init__(self, text: str, option: str) -> None:
        import regex

        self._quoted = f"{option} '{text}'"
        self._seconds_left = FREE_SECONDS
        try:
            source = _valid_source(text)
            # That package spells counted repeats out.
            if math.prod(int(n) or 1 for n in re.findall(r"\{(\d+)", source)) > MOST_REPEATS:
                raise OverflowError(f"it repeats more than {MOST_REPEATS:,} times")
            self._search = regex.compile(source).search
        except (re.error, regex.error, RecursionError, OverflowError, ValueError) as error:
            raise WrenchError(
                f"{self._quoted} is not a regular expression: {error}. "
                f"For that very text, use '{re.escape(text)}'."
            ) from None

    def is_in(self, name: str) -> bool:
        started = time.thread_time()
        try:
            found = self._search(name, timeout=max(self._seconds_left, 0) + SECONDS_A_NAME)
        except (TimeoutError, MemoryError):
            raise WrenchError(
                f"{self._quoted} takes too long to match. Simplify it: a repeat inside a repeat, "
                "as in (.*)*, tries every way of splitting a name."
            ) from None
        self._seconds_left += SECONDS_A_NAME - (time.thread_time() - started)
        return found is not None


def _valid_source(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error:
        if "[]" not in text:
            raise
        return re.compile(text.replace("[]", r"\[\]")).pattern  # an array's brackets
