"""Why a view of calls or allocations has no rows."""

from instrumenter.analysis import flight
from instrumenter.analysis.core import Analysis
from instrumenter.model import Recording


def why_no_calls(profile: Analysis) -> str:
    if flight.is_flight(profile):
        return flight.NONE_INCLUDED if profile.data.samples else flight.NO_SAMPLES
    return _nothing_watched(profile) or (
        "No sample fell in an included method. Record for longer, or use `mode: adaptive`, "
        "which sees every call."
        if profile.modes == {"sample"}
        else "No instrumented method ran during the recording. Widen --include, or check --delay "
        "and --duration; --view instrumented lists the methods."
    )


def why_no_stacks(profile: Analysis) -> str:
    if profile.modes == {"count"}:
        return "`mode: count` records no times and no stacks. Record with --mode adaptive."
    if profile.data.tallies:
        return "No call was timed or had its stack walked. Record with --mode exact."
    return why_no_calls(profile)


def why_no_lines(profile: Analysis) -> str:
    if profile.modes == {"exact"}:
        return "`mode: exact` takes no samples, and so tells no lines. Record with --mode adaptive."
    return why_no_stacks(profile)


def why_no_timed_calls(profile: Analysis) -> str:
    if all(recording["config"].get("twice") for recording in profile.recordings):
        return "--twice takes its times from samples, not from single calls. Record without it."
    if flight.is_flight(profile):
        return flight.NO_CALLS
    if profile.modes == {"sample"}:
        return "`mode: sample` times no single call. Record with --mode adaptive."
    return why_no_stacks(profile)


def why_no_allocations(profile: Analysis) -> str:
    if flight.is_flight(profile):
        return flight.NO_ALLOCATIONS
    if profile.modes == {"sample"}:
        return "The JVM took no allocation sample. Record for longer, or with --mode adaptive."
    return _nothing_watched(profile) or (
        "No instance of an included class was constructed, and no array was counted. "
        "--mode sample estimates all that was allocated."
    )


def why_no_allocation_stacks(profile: Analysis) -> str:
    return why_no_stacks(profile) if profile.modes == {"count"} else why_no_allocations(profile)


def why_no_methods(profile: Analysis) -> str:
    if flight.is_flight(profile):
        return flight.NO_CALLS
    return _nothing_watched(profile) or "`mode: sample` rewrites no class, so none is instrumented."


def chose_nothing(recording: Recording) -> bool:
    config = recording["config"]
    return bool(config.get("include_chosen")) and not config.get("include")


def _nothing_watched(profile: Analysis) -> str | None:
    methods = profile.data.methods
    if all(recording["state"] == "waiting" for recording in profile.recordings):
        return "Recording had not begun: --delay had not yet passed. Use a shorter one."
    if profile.modes == {"off"}:
        return "`mode: off` records no calls and no allocations. Record with --mode adaptive."
    if all(chose_nothing(recording) for recording in profile.recordings):
        return (
            "wrench found no code of yours to profile: the main class is a tool's or a server's, "
            "or there is none. Name your classes, as in --include 'com\\.example\\..*'."
        )
    if not methods and profile.modes != {"sample"}:
        excludes = any(each["config"].get("exclude") for each in profile.recordings)
        return (
            f"The include patterns matched no loaded method{' that exclude spares' * excludes}. "
            "`wrench check` shows what they match."
        )
    if methods and all(method.status == "skipped" for method in methods):
        return "Every method that matched was skipped; --view instrumented says why."
    return None
