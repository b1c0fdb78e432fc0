"""One Config from a file or a dict, and the options given beside it."""

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from instrumenter.config.entries import Entry, Text
from instrumenter.config.settings import KEYS, LIST_KEYS, Config, nearest_word, read_setting
from instrumenter.config.words import split_words
from instrumenter.errors import WrenchError

ConfigSource = str | os.PathLike[str] | Mapping[str, object] | Config | None
Strings = str | Sequence[str] | None


def load_config(
    source: ConfigSource = None,
    *,
    include: Strings = None,
    exclude: Strings = None,
    mode: str | None = None,
    delay: str | None = None,
    duration: str | None = None,
    sampler: str | None = None,
    budget: str | None = None,
    heap: bool = False,
    jvm_options: Strings = None,
) -> Config:
    """`include` replaces the source's list; `exclude` and `jvm_options` add to theirs."""
    config = _read_source(source)
    options = {"include": include or None, "exclude": exclude, "mode": mode, "delay": delay}
    options |= {"duration": duration, "sampler": sampler, "budget": budget}
    options |= {"jvm_options": jvm_options, "heap": "true" if heap else None}
    given = [_entry(key, value, f"--{key}") for key, value in options.items()]
    overridden = _apply(config, given)
    return dataclasses.replace(
        overridden,
        exclude=config.exclude + (overridden.exclude if exclude else ()),
        jvm_options=config.jvm_options + (overridden.jvm_options if jvm_options else ()),
    )


def _read_source(source: ConfigSource) -> Config:
    if source is None or isinstance(source, Config):
        return source or Config()
    if isinstance(source, Mapping):
        return _apply(Config(), [_entry(key, value, "config") for key, value in source.items()])
    from instrumenter.config.yaml_file import read_entries

    return _apply(Config(), read_entries(os.fspath(source)))


def _entry(key: object, value: object, place: str) -> Entry:
    name = Text(str(key), place)
    if isinstance(value, list | tuple):
        return Entry(name, [Text(str(item), place) for item in value])
    return Entry(name, None if value is None else Text(str(value), place))


def _apply(config: Config, entries: Iterable[Entry]) -> Config:
    origins = dict(config.origins)
    changes: dict[str, Any] = {}
    seen = set()
    for written_key, value in entries:
        key = _known_key(written_key)
        if key in seen:
            raise WrenchError(f"{written_key.place}: {key} is set twice. Keep one of the two.")
        seen.add(key)
        if not value:
            continue
        if key == "jvm_options":
            changes[key] = _jvm_options(value)
        elif key in LIST_KEYS:
            patterns = [_pattern(item) for item in (value if isinstance(value, list) else [value])]
            changes[key] = tuple(pattern.text for pattern in patterns)
            origins.update(patterns)
        elif isinstance(value, list):
            raise WrenchError(f"{written_key.place}: {key} takes one value, not a list.")
        else:
            try:
                changes |= read_setting(key, value.text)
            except ValueError as fix:
                subject = value.place if value.place == f"--{key}" else f"{value.place}: {key}"
                raise WrenchError(f"{subject} cannot be {value.text!r}: {fix}.") from None
    return dataclasses.replace(config, **changes, origins=origins)


def _known_key(written: Text) -> str:
    key = written.text.strip().lower().replace("-", "_")
    if key not in KEYS:
        nearest = nearest_word(key, KEYS)
        fix = f"Did you mean {nearest}?" if nearest else f"The keys are {', '.join(KEYS)}."
        raise WrenchError(f"{written.place}: unknown key {written.text!r}. {fix}")
    return key


def _pattern(written: Text) -> Text:
    # Word processors and chat windows curl the quotes, and YAML then keeps them.
    pattern = written.text.strip().strip("‘’“”")
    if not pattern:
        raise WrenchError(f"{written.place}: an empty pattern matches nothing. Remove it.")
    if not pattern.isprintable():
        raise WrenchError(
            f"{written.place}: the pattern {pattern!r} holds a line break or an unprintable "
            "character. Write each pattern as a list item of its own, in single quotes."
        )
    return Text(pattern, written.place)


def _jvm_options(value: Text | list[Text]) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(item.text for item in value)
    return tuple(split_words(value.text, value.place))
