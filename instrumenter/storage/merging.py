"""Reads many profiles as one, and accounts for every file that it was given."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from instrumenter.errors import WrenchError
from instrumenter.model import MERGE_NOTE, ProfileData, Recording
from instrumenter.model.units import counted
from instrumenter.storage import flight_file, profile_file
from instrumenter.storage.merger import Merger

Progress = Callable[[int, int], None]

_WRITTEN_BY_WRENCH = (profile_file.SUFFIX, profile_file.SUFFIX + flight_file.SUFFIX)


class _Copy(NamedTuple):
    """One copy of a recording. The greatest has seen the most."""

    final: bool
    ended_ns: int
    earliness: int  # minus its file's position, so that the first of equal copies wins


def merge_files(
    paths: Iterable[str | os.PathLike[str]],
    *,
    skip_damaged: bool = False,
    leave_out: Path | None = None,
    progress: Progress | None = None,
    read: profile_file.Read = profile_file.read,
) -> ProfileData:
    """Merges files, and the profiles in and below folders.

    A recording that comes twice counts once, from its latest copy. That, and each damaged file if
    `skip_damaged` is set, leaves a warning in the result. `leave_out` is not taken from a folder.
    """
    files = [file for path in paths for file in _files(Path(path), leave_out)]
    best: dict[object, _Copy] = {}
    with profile_file.paused_gc():
        outcome = None
        while outcome is None:
            outcome = _merge(files, best, progress, read)
    data, repeated, damaged = outcome
    if damaged and not (skip_damaged and data.recordings):
        fix = "\nTo go on without, use `wrench merge --skip-damaged`." * bool(data.recordings)
        raise WrenchError("\n".join(damaged) + fix)
    if not data.recordings:
        raise WrenchError("Nothing to merge. Name some profiles, or a folder of them.")
    for message in (*repeated, *(f"Left out: {text}" for text in damaged)):
        note = {"kind": MERGE_NOTE, "message": message, "warning": True}
        data.recordings[0]["notes"].append(note)
    return data


def check_replaceable(
    output: Path, inputs: Iterable[str | os.PathLike[str]], merged: ProfileData
) -> None:
    """Refuses a flight recording, and a file in the folders that alone holds some recording."""
    if flight_file.is_flight_recording(output) or output.suffix == flight_file.SUFFIX:
        raise WrenchError(f"-o {output} names a flight recording. Give it a .wrench file.")
    folders = Path(os.path.realpath(output)).parents
    if not output.is_file() or not any(Path(os.path.realpath(each)) in folders for each in inputs):
        return
    try:
        held = profile_file.read(output).recordings
    except WrenchError:
        return
    if lost := set(map(_identity, held)) - set(map(_identity, merged.recordings)):
        raise WrenchError(
            f"-o {output} is in a folder being merged, and holds {counted(len(lost), 'recording')} "
            "that no other input has. Name it as an input too, or give -o another file."
        )


def _files(path: Path, leave_out: Path | None) -> list[Path]:
    if not os.path.isdir(path):
        return [path]

    def refuse(error: OSError) -> None:
        raise WrenchError(f"Cannot read {error.filename}: {error.strerror}.")

    spared = leave_out and os.path.realpath(leave_out)
    files = [
        Path(folder, name)
        for folder, _, names in os.walk(path, onerror=refuse)
        for name in names
        if name.endswith((profile_file.SUFFIX, flight_file.SUFFIX))
        and os.path.realpath(Path(folder, name)) != spared
    ]
    # A flight recording beside a profile may be of the same JVM, which would then count twice.
    found = [file for file in files if file.name.endswith(_WRITTEN_BY_WRENCH)] or files
    if not found:
        raise WrenchError(
            f"{path} holds no {profile_file.SUFFIX} file and no flight recording. Name the folder "
            "that -o of `wrench exec` or `wrench agent` named."
        )
    return sorted(found)


def _merge(
    files: list[Path], best: dict[object, _Copy], progress: Progress | None, read: profile_file.Read
) -> tuple[ProfileData, list[str], list[str]] | None:
    """One pass. None if it merged a copy and then met a later one, which `best` now knows."""
    merger = Merger()
    merged: set[object] = set()
    repeated, damaged = [], []
    outdated = False
    first_pass = not best
    for position, file in enumerate(files):
        if progress:
            progress(position, len(files))
        try:
            source = read(file)
        except WrenchError as error:
            damaged.append(str(error))
            continue
        wanted, others = [], []
        for index, recording in enumerate(source.recordings):
            key, copy = _identity(recording), _copy(recording, position)
            if first_pass and (key not in best or copy > best[key]):
                outdated |= key in merged
                best[key] = copy
            chosen = -best.get(key, copy).earliness
            if chosen == position and key not in merged:
                merged.add(key)
                wanted.append(index)
            else:
                others.append(str(files[chosen]))
        if others:
            copies = ", ".join(dict.fromkeys(others))
            fault = "was named twice" if copies == str(file) else f"repeats what {copies} holds"
            repeated.append(
                f"{file} {fault}. Each recording is counted once, from its latest copy."
            )
        if wanted and not outdated:
            merger.add(source, wanted)
    return None if outdated else (merger.data, repeated, damaged)


def _identity(recording: Recording) -> object:
    return recording["id"] or (recording["host"], recording["pid"], recording["started_ms"])


def _copy(recording: Recording, position: int) -> _Copy:
    ended_ns = (recording["started_ms"] or 0) * 1_000_000 + (recording["duration_ns"] or 0)
    return _Copy(recording["state"] == "final", ended_ns, -position)
