"""A Config as a user would write it."""

from instrumenter.config.settings import KEYS, Config

_SPANS = ("interval", "threads", "gc", "locks_interval", "delay", "duration")


def duration_text(milliseconds: int) -> str:
    return f"{milliseconds}ms" if milliseconds % 1000 else f"{milliseconds // 1000}s"


def as_yaml(config: Config) -> str:
    """What `load_config` reads back as the same config."""
    import yaml

    written: dict[str, object] = {}
    for key in dict.fromkeys(("match", *KEYS)):
        value = getattr(config, key)
        if value is None or value == ():
            continue
        if key in _SPANS:
            value = False if value == 0 and key != "delay" else duration_text(value)
        if key == "budget":
            value = f"{value:g}%"
        written[key] = list(value) if isinstance(value, tuple) else value
    return yaml.safe_dump(written, sort_keys=False, allow_unicode=True)
