"""What went wrong in a recording, or limits what it can show."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.near_misses import nearest, own_packages_hint, package_hint
from instrumenter.model import MERGE_NOTE, Recording
from instrumenter.model.units import format_time

_MOST_OF_A_KIND = 5


def warnings_of(profile: Analysis) -> list[str]:
    """Each warning once, however many JVMs gave it."""
    recordings = profile.recordings
    warnings = _snapshots(profile)
    seen = Counter(text for recording in recordings for text in dict.fromkeys(_faults(recording)))
    for text, count in seen.items():
        warnings.append(text if len(recordings) == 1 else f"{text} ({count:,} of the JVMs)")
    notes = (note for recording in profile.data.recordings for note in recording["notes"])
    warnings += [_message(note) for note in notes if note.get("kind") == MERGE_NOTE]
    if len(profile.modes) > 1:
        warnings.append(
            f"The recordings differ in mode ({', '.join(sorted(profile.modes))}), so a total lacks "
            "what some of them did not record. --by-jvm keeps JVMs apart."
        )
    idle = [set(each["unmatched_entry_points"]) for each in recordings]
    warnings += [
        f"The entry point '{pattern}' matched no loaded method. It must match a whole "
        "`package.Class.method`."
        for pattern in sorted(set.intersection(*idle) if idle else ())
    ]
    return warnings + list(_unmatched_patterns(recordings))


def remarks_of(profile: Analysis) -> list[str]:
    """The agent's notes that are not warnings."""
    notes = (note for recording in profile.recordings for note in recording["notes"])
    return list(dict.fromkeys(_message(note) for note in notes if not note.get("warning")))


def _snapshots(profile: Analysis) -> list[str]:
    unfinished = [
        jvm for jvm in profile.jvms if profile.data.recordings[jvm]["state"] == "snapshot"
    ]
    if not unfinished:
        return []
    cause = "still running, or was killed or crashed, so what came later is missing."
    if len(profile.jvms) == 1:
        duration = profile.recordings[0]["duration_ns"]
        when = "" if duration is None else f", taken after {format_time(duration)}"
        return [f"This is only the last snapshot{when}: the JVM is {cause}"]
    names = ", ".join(map(profile.jvm_label, unfinished[:5])) + ", ..." * (len(unfinished) > 5)
    return [f"{len(unfinished):,} of the JVMs left only a snapshot ({names}): each is {cause}"]


def _faults(recording: Recording) -> Iterator[str]:
    if recording["state"] == "waiting":
        yield "Nothing was recorded, because --delay had not yet passed. Use a shorter one."
    kinds: defaultdict[object, list[str]] = defaultdict(list)
    for error in recording["errors"]:
        first_line = _message(error).strip().partition("\n")[0]
        kinds["error"].append(
            f"wrench's agent had a fault, so figures may be missing: {first_line}"
        )
    for note in recording["notes"]:
        if note.get("warning") and note.get("kind") != MERGE_NOTE:
            kinds[note.get("kind")].append(_message(note))
    for messages in kinds.values():
        yield from messages[:_MOST_OF_A_KIND]
        if rest := len(messages[_MOST_OF_A_KIND:]):
            yield f"{rest:,} more like that are in the profile's recordings."


def _message(entry: object) -> str:
    return str(entry.get("message") or entry) if isinstance(entry, dict) else str(entry)


def _unmatched_patterns(recordings: list[Recording]) -> Iterator[str]:
    watching = [each for each in recordings if each["config"].get("mode") != "off"]
    entries = [entry for recording in watching for entry in recording["patterns"]]
    matched = {entry.get("pattern") for entry in entries if entry.get("matches") != 0}
    chosen = {
        pattern
        for each in watching
        if each["config"].get("include_chosen")
        for pattern in each["config"].get("include") or ()
    }
    if chosen & matched:
        matched |= chosen  # a run need not touch every package that wrench chose
    for pattern in dict.fromkeys(entry.get("pattern") for entry in entries):
        if pattern is None or pattern in matched:
            continue
        as_method = (e.get("method_match") for e in entries if e.get("pattern") == pattern)
        loaded = [name for recording in watching for name in recording["loaded_classes"]]
        own = own_packages_hint(p for recording in watching for p in recording["own_packages"])
        if method := next(filter(None, as_method), None):
            hint = f"It would match {method} under `match: method`."
        elif close := nearest(pattern, loaded):
            hint = f"It must match a whole name; the nearest that were loaded: {', '.join(close)}."
            hint = " ".join(filter(None, (hint, package_hint(pattern, loaded) or own)))
        else:
            hint = "No class like it was loaded; `wrench check` shows what a pattern matches."
            hint += f" {own}" if own else ""
        yield f"The pattern '{pattern}' matched nothing. {hint}"
