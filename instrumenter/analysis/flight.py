"""What to say of a profile that was read from a flight recording, which no config of ours made."""

from instrumenter.analysis.core import Analysis

ORIGIN = "flight-recording"

NO_SAMPLES = (
    "The recording holds no sample of running Java code. Record for longer, with the event "
    "jdk.ExecutionSample on or with async-profiler's -e cpu."
)
NONE_INCLUDED = (
    "No sample fell in an included method. --frames all shows the others, and --include chooses "
    "which are yours."
)
NO_CALLS = (
    "A flight recording counts and times no single call. `wrench run` and `wrench attach` do, on "
    "Java 11 or later."
)
NO_ALLOCATIONS = (
    "The recording holds no allocation sample below an included method. Record with "
    "settings=profile, with async-profiler's --alloc, or with wrench's --mode sample."
)
NO_THREADS = "The recording holds no sample and no wait of any Java thread. Record for longer."
_UNWATCHED = {
    "Locks": "The recording holds no events of locks. Turn on jdk.JavaMonitorEnter and "
    "jdk.ThreadPark, or async-profiler's --lock.",
    "Collections": "The recording holds no collection: none ran, or the event "
    "jdk.GarbageCollection was off, as it is in async-profiler without --jfrsync.",
}


def is_flight(profile: Analysis) -> bool:
    return all(recording["origin"] == ORIGIN for recording in profile.recordings)


def why_unrecorded(what: str) -> str:
    return _UNWATCHED[what]
