"""The settings of a recording, and how each is read from text."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from instrumenter.config.units import parse_duration, parse_size

MODES = ("adaptive", "exact", "count", "sample", "off")
LIST_KEYS = ("include", "exclude", "entry_points", "jvm_options")
_YES = ("true", "yes", "on")
_NO = ("false", "no", "off")
_SHORTEST_INTERVAL_MS = 10
_DEEPEST_STACK = 1000


@dataclass(frozen=True)
class Config:
    """None leaves a setting to the agent. Times are milliseconds; 0 turns threads or gc off."""

    match: str = "class"
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    mode: str = "adaptive"
    sampler: str | None = None
    budget: float | None = None  # percent
    stack_depth: int | None = None
    memory: int | None = None
    interval: int | None = None
    threads: int | None = None
    gc: int | None = None
    survivors: bool | None = None
    heap: bool | None = None
    locks: str | None = None
    locks_interval: int | None = None
    requests: bool | None = None
    entry_points: tuple[str, ...] = ()
    sql: bool | None = None
    delay: int | None = None
    duration: int | None = None
    jvm_options: tuple[str, ...] = ()
    # Where each pattern was written, for the message if Java rejects it.
    origins: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    @property
    def patterns(self) -> tuple[str, ...]:
        return self.include + self.exclude + self.entry_points


def read_setting(key: str, text: str) -> dict[str, object]:
    """The fields of Config that `key: text` sets. A ValueError says what to write instead."""
    word = text.strip().lower()
    if key == "locks" and word[:1].isdigit():
        return {"locks": "contention", "locks_interval": _interval(word)}
    return {key: _READERS[key](word)}


def nearest_word(word: str, choices: Iterable[str]) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(word, list(choices), n=1)), None)


def _choice(*choices: str, yes: str | None = None) -> Callable[[str], str]:
    def read(word: str) -> str:
        # A YAML library that rewrites a config turns a bare `off` into `false`.
        word = "off" if word in _NO else yes if yes and word in _YES else word
        if word not in choices:
            nearest = nearest_word(word, choices)
            hint = f"did you mean {nearest}? The" if nearest else "the"
            raise ValueError(f"{hint} choices are {', '.join(choices)}")
        return word

    return read


def _budget(word: str) -> float:
    number = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,3})?) ?%", word)
    if number is None or float(number[1]) > 100:
        raise ValueError("write a percentage from 0% to 100%, such as 2%")
    return float(number[1])


def _stack_depth(word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", word) or not 1 <= int(word) <= _DEEPEST_STACK:
        raise ValueError(f"write a whole number from 1 to {_DEEPEST_STACK}")
    return int(word)


def _memory(word: str) -> int:
    size = parse_size(word)
    if not 2 << 20 <= size <= 1 << 40:
        raise ValueError("write a size from 2MB to 1TB, such as 64MB")
    return size


def _interval(word: str) -> int:
    milliseconds = parse_duration(word)
    if milliseconds < _SHORTEST_INTERVAL_MS:
        raise ValueError(f"the shortest interval is {_SHORTEST_INTERVAL_MS}ms")
    return milliseconds


def _monitor(word: str) -> int | None:
    if word in _YES:
        return None
    if word in (*_NO, "0"):
        return 0
    if not re.match(r"[0-9.]", word):
        raise ValueError("write true, false or an interval such as 5s")
    return _interval(word)


def _switch(word: str) -> bool:
    if word not in (*_YES, *_NO):
        raise ValueError("write true or false")
    return word in _YES


def _duration(word: str) -> int:
    milliseconds = parse_duration(word)
    if milliseconds == 0:
        raise ValueError("that would record nothing; leave it out to record until the end")
    return milliseconds


_READERS: dict[str, Callable[[str], object]] = {
    "match": _choice("class", "method"),
    "mode": _choice(*MODES),
    "sampler": _choice("auto", "async-profiler", "jfr"),
    "budget": _budget,
    "stack_depth": _stack_depth,
    "memory": _memory,
    "interval": _interval,
    "threads": _monitor,
    "gc": _monitor,
    "survivors": _switch,
    "heap": _switch,
    "locks": _choice("contention", "trace", "off", yes="contention"),
    "locks_interval": _interval,
    "requests": _switch,
    "sql": _switch,
    "delay": parse_duration,
    "duration": _duration,
}
KEYS = (*LIST_KEYS, *_READERS)
