"""Tells the `main` of a service, which only starts it, from one that does the work."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.time.methods import method_figures

_LEAST_SHARE_OF_OTHERS = 0.1


def starting_mains(profile: Analysis) -> set[int]:
    """The methods `main` that returned, or waited, while other threads went on working."""
    methods, figures = profile.data.methods, method_figures(profile)
    own = [(part, part.method) for part in figures if isinstance(part.method, int)]
    mains = [(part, method) for part, method in own if methods[method].name == "main"]
    threads = {part.thread for part, _ in mains}
    busy = {True: 0, False: 0}
    for part in figures:
        busy[part.thread in threads] += (part.self_wall_ns or 0) - part.idle_ns
    rest = sum(recording["duration_ns"] or 0 for recording in profile.recordings) - busy[True]
    if min(rest, busy[False]) <= _LEAST_SHARE_OF_OTHERS * busy[True]:
        return set()
    return {profile.same_method[method] for _, method in mains}
