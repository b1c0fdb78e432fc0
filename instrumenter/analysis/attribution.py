"""Turns a profile's raw tables into the figures that views add up."""

from instrumenter.analysis.figures import Attribution, MethodFigures, SiteFigures, StackTime
from instrumenter.model import ProfileData

_EXACT: frozenset[str] = frozenset()
_TIMES = frozenset({"wall_ns", "self_wall_ns", "cpu_ns", "self_cpu_ns"})
_SITE_FIGURES = frozenset({"calls", "wall_ns", "cpu_ns"})


def attribute(data: ProfileData) -> Attribution:
    """Figures from the measured calls alone, marked wherever some call was not measured."""
    methods = {}
    for tally in data.tallies:
        timed = tally.measured > 0
        methods[tally.thread, tally.method] = MethodFigures(
            tally.thread,
            tally.method,
            tally.calls,
            tally.thrown,
            wall_ns=tally.wall_ns if timed else None,
            self_wall_ns=0 if timed else None,
            cpu_ns=tally.cpu_ns if timed else None,
            self_cpu_ns=0 if timed and tally.cpu_ns is not None else None,
            estimated=_TIMES if 0 < tally.measured < tally.calls else _EXACT,
            probe_ns=tally.probe_ns,
        )
    sites, self_times = [], []
    for site in data.sites:
        figures = methods.get((site.thread, site.method))
        if figures is None or figures.self_wall_ns is None:
            continue
        wall = site.own_wall_ns + site.shared_wall_ns
        figures.self_wall_ns += wall
        cpu = None
        if figures.self_cpu_ns is not None:
            cpu = (site.own_cpu_ns or 0) + (site.shared_cpu_ns or 0)
            figures.self_cpu_ns += cpu
        partial = bool(figures.estimated)
        place = site.thread, site.method, site.stack
        marks = _SITE_FIGURES if partial else _EXACT
        sites.append(SiteFigures(*place, site.measured, site.wall_ns, site.cpu_ns, marks))
        self_times.append(StackTime(*place, wall, cpu, partial))
    return Attribution(list(methods.values()), sites, self_times)
