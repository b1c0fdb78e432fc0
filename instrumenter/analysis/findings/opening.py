"""The few findings that a summary and a page open with."""

import re
from collections import Counter

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings import findings_of, hot_lines
from instrumenter.analysis.findings.finding import Finding, file_and_line, frame_place, own_frames
from instrumenter.analysis.time.methods import method_figures
from instrumenter.model import Frame

_MOST = 3


def opening(profile: Analysis) -> list[Finding]:
    """Faults, then costs by their share, then the hot lines that neither has explained."""
    found = profile.once(findings_of)
    causes = [each for each in found if each.kind != hot_lines.KIND]
    hot = [each for each in found if each.kind == hot_lines.KIND]
    causes.sort(key=lambda each: (each.percent is not None, -(each.percent or 0)))
    explained = {_method_of(profile, finding) for finding in causes} - {None}
    ranked = causes + [each for each in hot if _method_of(profile, each) not in explained]
    # Each kind has its turn before any has a second, so that one kind cannot hide the others.
    seen: Counter[str] = Counter()
    turns = []
    for finding in ranked:
        turns.append(seen[finding.kind])
        seen[finding.kind] += 1
    chosen = sorted(range(len(ranked)), key=turns.__getitem__)[:_MOST]
    return [ranked[index] for index in sorted(chosen)]


def frame_of(profile: Analysis, finding: Finding) -> Frame | None:
    """Where in the application a finding is."""
    frames = (frame for stack in finding.stacks for frame in own_frames(profile, stack))
    return next(frames, None)


def headline_of(profile: Analysis, finding: Finding) -> str:
    """One sentence, which names the application's file and line if they are known."""
    text, frame = finding.headline or finding.evidence, frame_of(profile, finding)
    if frame is None or finding.kind == hot_lines.KIND or file_and_line(frame) in text:
        return text
    place = frame_place(profile, frame)
    name = place.partition(" (")[0]
    if mention := re.search(rf"(?<= ){re.escape(name)}(?=[:,;]| |\.$)", text):
        return text[: mention.start()] + place + text[mention.end() :]
    return f"{text.removesuffix('.')}; see {place}."


def follow_of(finding: Finding) -> tuple[str, ...]:
    return finding.follow or ("--view", "findings", "--match", finding.kind)


def nothing_stands_out(profile: Analysis) -> str:
    """Says so, and how much that means for this profile."""
    busy = hot_lines.busy_ns(method_figures(profile))
    if profile.modes <= {"count", "off"}:
        why = f"but mode {' or '.join(sorted(profile.modes))} records no method's time"
    elif busy * hot_lines.LEAST_PERCENT < 100 * hot_lines.LEAST_NS:
        why = "but the included code ran too briefly to tell"
    else:
        why = f"and no method takes {hot_lines.LEAST_PERCENT}% of the time"
    return f"Nothing stands out: wrench noticed nothing wrong, {why}."


def _method_of(profile: Analysis, finding: Finding) -> tuple[str, str] | None:
    frame = frame_of(profile, finding)
    return (frame.class_name, frame.name) if frame else None
