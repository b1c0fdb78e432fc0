"""Turns the JSON of a profile into the model, refusing whatever would trip a view later."""

from typing import Any, cast, get_origin, get_type_hints

from instrumenter.model import ROW_TYPES, ProfileData, Recording
from instrumenter.model.columns import (
    MalformedError,
    Table,
    check_values,
    referenced_table,
    typed_rows,
)
from instrumenter.storage.migration import from_version_1
from instrumenter.storage.secrets import mask_recording, mask_thread_names

# The agent's deepest has 4,096 frames. Some reports grow with the square of the depth.
DEEPEST_STACK = 5000

_LAST_BUCKET = 16 * 60 - 1
_RECORDING_KEYS = get_type_hints(Recording)
_NESTED_KEYS: dict[str, dict[str, Any]] = {
    "jvm": {"name": str, "version": str, "vendor": str, "max_heap_bytes": int},
    "config": {
        "mode": str,
        "budget": str,
        "match": str,
        "include": list[str],
        "exclude": list[str],
    },
    "probes": {"timed_call_ns": float, "counted_call_ns": float, "removed_ns": float},
    "cost": dict.fromkeys(("application_ns", "timing_ns", "rewriting_ns", "own_threads_ns"), int),
    "sampling": {"source": str, "period_ns": int, "exact_frames": bool},
    "heap": {"source": str}
    | dict.fromkeys(("out_of_memory_ns", "pauses", "paused_ns", "longest_pause_ns"), int),
    "memory": {"budget_bytes": int, "used_bytes": int},
    "patterns": {"pattern": str, "matches": int, "method_match": str},
    "notes": {"kind": str, "message": str, "warning": bool},
}


def to_data(document: dict[str, Any]) -> ProfileData:
    """Consumes a parsed file, freeing each table as it goes. Raises MalformedError."""
    recordings, tables = document.get("recordings"), document.get("tables", {})
    check_values("recordings", [recordings], list[dict[str, Any]])
    check_values("tables", [tables], dict)
    if not recordings:
        raise MalformedError("it holds no recording")
    data = ProfileData([complete_recording(recording) for recording in recordings])
    for name in tables:
        tables[name] = _shaped(name, tables[name])
    sizes = {name: len(table.rows) for name, table in tables.items()}
    sizes["recordings"] = len(recordings)
    is_old, old_samples = document.get("version") == 1, None
    for name in list(tables):
        table = tables.pop(name)
        _check_references(name, table, sizes)
        if is_old:
            mask_thread_names(name, table)
        if is_old and name == "samples":
            old_samples = table
        elif name in ROW_TYPES:
            setattr(data, name, typed_rows(name, table, ROW_TYPES[name]))
        else:
            data.other[name] = table
    _check_stacks(data)
    _check_histograms(data)
    if is_old:
        from_version_1(data, old_samples)
    return data


def complete_recording(given: dict[str, Any]) -> Recording:
    """A recording with every known key present and of the right type."""
    recording = dict(given)
    for key, annotation in _RECORDING_KEYS.items():
        container = get_origin(annotation)
        if recording.get(key) is None:
            recording[key] = container() if container in (list, dict) else None
        check_values(f"recordings.{key}", [recording[key]], annotation)
    for key, inner_keys in _NESTED_KEYS.items():
        objects = recording[key] if isinstance(recording[key], list) else [recording[key] or {}]
        for inner, annotation in inner_keys.items():
            values = [entry.get(inner) for entry in objects]
            check_values(f"recordings.{key}.{inner}", values, annotation | None)
    mask_recording(recording)
    return cast(Recording, recording)


def _shaped(name: str, table: Any) -> Table:
    check_values(name, [table], dict)
    columns, rows = table.get("columns"), table.get("rows")
    check_values(f"{name}.columns", [columns], list[str])
    check_values(f"{name}.rows", [rows], list)
    if set(map(type, rows)) - {list}:
        raise MalformedError(f"a row of {name} is not a list")
    if len(set(columns)) != len(columns):
        raise MalformedError(f"{name} names a column twice")
    if set(map(len, rows)) - {len(columns)}:
        raise MalformedError(f"a row of {name} does not have {len(columns)} columns")
    return Table(columns, rows)


def _check_references(name: str, table: Table, sizes: dict[str, int]) -> None:
    for column in table.columns:
        target = referenced_table(name, column)
        if target is None:
            continue
        indexes = [index for index in table.column(column) if index is not None]
        check_values(f"{name}.{column}", indexes, int, signed=False)
        if indexes and max(indexes) >= sizes.get(target, 0):
            raise MalformedError(f"{name}.{column} names row {max(indexes)}, which {target} lacks")


def _check_stacks(data: ProfileData) -> None:
    # Parents come first, so no stack is a cycle and one pass in order sees callers before callees.
    depths: list[int] = []
    for index, (parent, _) in enumerate(data.stacks):
        if parent is not None and parent >= index:
            raise MalformedError(f"the parent of stack {index} is not an earlier row")
        depths.append(1 if parent is None else depths[parent] + 1)
    if max(depths, default=0) > DEEPEST_STACK:
        raise MalformedError(f"a stack has more than {DEEPEST_STACK:,} frames")


def _check_histograms(data: ProfileData) -> None:
    for latency in data.latencies:
        if len(latency.buckets) % 2 or max(latency.buckets[::2], default=0) > _LAST_BUCKET:
            raise MalformedError("latencies.buckets is not a list of buckets and their calls")
