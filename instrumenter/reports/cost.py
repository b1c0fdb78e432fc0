"""What wrench cost, in words."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.cost import COUNTING, cheaper_config, cost_of
from instrumenter.model.units import format_time


def cost_lines(profile: Analysis) -> list[str]:
    cost = cost_of(profile)
    if cost is None:
        return []
    parts = [
        f"{part} {'unknown' if time is None else '~' * (part == COUNTING) + format_time(time)}"
        for part, time in cost.parts.items()
        if time != 0
    ]
    about = "at least " if None in cost.parts.values() else "~"
    text = f"wrench cost {about}{format_time(cost.total_ns)} of CPU time"
    if cost.application_ns:
        text += f", beside the application's {format_time(cost.application_ns)}"
    return [f"{text}: {', '.join(parts)}."] if parts else []


def cost_warning(profile: Analysis) -> list[str]:
    cost = cost_of(profile)
    if cost is None or not cost.application_ns or not cost.is_high:
        return []
    return [
        f"wrench added ~{cost.total_ns / cost.application_ns:.0%} to the application's CPU time. "
        f"To lower that: `{cheaper_config(profile, cost)}`"
    ]
