"""Figures in the units that people read, to three digits."""

_TIME_UNITS = ("ns", "µs", "ms", "s")
_BYTE_UNITS = ("B", "kB", "MB", "GB", "TB")


def format_time(nanoseconds: float) -> str:
    return _scaled(nanoseconds, _TIME_UNITS)


def format_bytes(size: float) -> str:
    return _scaled(size, _BYTE_UNITS)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 method`, `1,200 methods`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _scaled(value: float, units: tuple[str, ...]) -> str:
    step = 0
    while abs(value) >= 999.5 and step < len(units) - 1:
        value /= 1000
        step += 1
    decimals = 0 if not step or abs(value) >= 99.95 else 1 if abs(value) >= 9.995 else 2
    return f"{value:,.{decimals}f} {units[step]}"
