"""Durations and sizes as people write them. A ValueError says what to write instead."""

import re

_NUMBER = r"([0-9]{1,15}(?:\.[0-9]{0,15})?|\.[0-9]{1,15})"
_MILLISECONDS = {
    **dict.fromkeys(("ms", "msec", "milli", "millisecond"), 1),
    **dict.fromkeys(("s", "sec", "second"), 1000),
    **dict.fromkeys(("m", "min", "minute"), 60_000),
    **dict.fromkeys(("h", "hr", "hour"), 3_600_000),
    **dict.fromkeys(("d", "day"), 86_400_000),
}
_LONGEST_DAYS = 3650  # far below what overflows the agent's nanoseconds


def parse_duration(text: str) -> int:
    """The whole milliseconds of `500ms`, `1.5 s` or `1m30s`. Only 0 needs no unit."""
    compact = text.strip().lower()
    if compact == "0":
        return 0
    part = rf"{_NUMBER}\s*([a-z]+)\s*"
    total = 0.0
    if not re.fullmatch(f"(?:{part})+", compact):
        raise ValueError("write a number and a unit, such as 500ms, 20s or 5m")
    for number, unit in re.findall(part, compact):
        factor = _MILLISECONDS.get(unit) or _MILLISECONDS.get(unit.removesuffix("s"))
        if factor is None:
            raise ValueError("use one of the units ms, s, m, h and d")
        total += float(number) * factor
    if 0 < total < 1:
        raise ValueError("the shortest duration is 1ms")
    if total > _LONGEST_DAYS * _MILLISECONDS["d"]:
        raise ValueError(f"the longest duration is {_LONGEST_DAYS}d")
    return round(total)


def parse_size(text: str) -> int:
    """The bytes of `64MB`, `64m` or `1.5 GiB`. As in -Xmx, a kilobyte is 1024 bytes."""
    size = re.fullmatch(rf"{_NUMBER}\s*(?:([kmgt])i?)?b?", text.strip().lower())
    if size is None:
        raise ValueError("write a number and a unit, such as 64MB or 1GB")
    return round(float(size[1]) * (1 << 10 * " kmgt".index(size[2] or " ")))
