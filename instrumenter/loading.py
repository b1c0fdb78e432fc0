"""`instrumenter.load`: open profiles and flight recordings."""

import os

from instrumenter import profile
from instrumenter.config import Strings, load_config
from instrumenter.profile import Profile
from instrumenter.recording.reader import Reader


def load(
    path: str | os.PathLike[str],
    *,
    skip_damaged: bool = False,
    include: Strings = None,
    exclude: Strings = None,
) -> Profile:
    """Reads a `.wrench` or `.jfr` file, or merges all those in and below a folder.

    Args:
        skip_damaged: go on without a folder's damaged files, and name them in `Profile.warnings`.
        include, exclude: regexes for the classes of a flight recording that are yours.

    Raises:
        WrenchError: a file is missing, damaged, no profile, or from a newer wrench.
    """
    (loaded,) = load_each([path], skip_damaged=skip_damaged, include=include, exclude=exclude)
    return loaded


def load_each(
    paths: list[str | os.PathLike[str]],
    *,
    skip_damaged: bool = False,
    include: Strings = None,
    exclude: Strings = None,
) -> list[Profile]:
    reader = reader_for(include, exclude)
    profiles = [profile.load(path, skip_damaged=skip_damaged, read=reader.read) for path in paths]
    reader.require_patterns_used()
    for each in profiles:
        each.read_with = reader.options
    return profiles


def reader_for(include: Strings, exclude: Strings) -> Reader:
    return Reader(load_config(None, include=include, exclude=exclude))
