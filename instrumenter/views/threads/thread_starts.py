"""A row for each stack that started threads."""

from collections import defaultdict

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.finding import own_frames
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.totals import count_by_thread
from instrumenter.model import UNSAMPLED, ThreadStarts, frame_name
from instrumenter.model.heap import StartedName
from instrumenter.views.view import ESTIMATE_COLUMNS, Column, View

_VIRTUAL = "java.lang.VirtualThread"


def _rows(profile: Analysis, query: Query) -> list[Row]:
    threads = profile.threads(query)
    names = {row.stack: row.name for row in profile.table("started_names", StartedName)}
    sites: defaultdict[tuple[int | None, str], list[ThreadStarts]] = defaultdict(list)
    for starts in profile.data.thread_starts:
        if starts.thread in threads and starts.count:
            sites[starts.stack, profile.class_names[starts.class_ref]].append(starts)
    return [
        {
            "method": _starter(profile, stack),
            "count": sum(part.count for part in parts),
            "kind": "virtual" if made == _VIRTUAL else "platform",
            "class": made,
            "first_name": None if stack is None else names.get(stack) or None,
            "stack": [UNSAMPLED] if stack is None else stack,
            "threads": count_by_thread(profile, parts, "count"),
            "estimated_fields": (),
        }
        for (stack, made), parts in sites.items()
    ]


def _starter(profile: Analysis, stack: int | None) -> str:
    """The application's method, or else the library's that called `start`."""
    frames = own_frames(profile, stack) or [
        profile.data.frames[index] for index in profile.data.frames_of(stack)[:1]
    ]
    if not frames:
        return UNSAMPLED
    frame = frames[0]
    if frame.method is not None:
        return profile.method_names[frame.method]
    return f"{frame.class_name}.{frame.name}(…)" if frame.class_name else frame_name(frame)


def _notes(profile: Analysis, *_: object) -> list[str]:
    if all(recording["counts_thread_starts"] for recording in profile.recordings):
        return []
    return ["Warning: some starts are missing, since not every JVM's were all counted."]


def _why_empty(profile: Analysis) -> str:
    if any(recording["counts_thread_starts"] for recording in profile.recordings):
        return "No thread was started during the recording. --view threads lists those that ran."
    if all(recording["config"].get("threads") is False for recording in profile.recordings):
        return "Threads were not watched. Record with `threads: true`."
    return "This profile does not count thread starts. Record with wrench on Java 11 or later."


VIEW = View(
    name="thread-starts",
    title="Thread starts",
    columns=(
        Column("method", "name", "started by"),
        Column("count", "count", "count"),
        Column("kind", "text", "kind"),
        Column("first_name", "text", "first one", spare=2),
        Column("class", "text"),
        *ESTIMATE_COLUMNS,
        Column("stack", "stack", "started at"),
        Column("threads", "threads", "on threads", spare=1),
    ),
    name_field="method",
    rows=_rows,
    why_empty=_why_empty,
    sort=("count",),
    options=frozenset({"thread", "window"}),
    notes=_notes,
)
