"""A survivor's place in a flame graph."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import function_names, shown_stacks


def survivor_path(profile: Analysis, stack: int, made: str) -> list[tuple[str, bool]]:
    """Its folded frames from the outermost, then its class; and whether each is included code."""
    shown, names = shown_stacks(profile, "folded"), profile.whole.once(function_names)
    path = []
    for frame in reversed(shown.frames_of(shown.of[stack])):
        # Brackets let a name be read as a method's, although its parameters are unknown.
        name = names[frame] if names[frame].endswith((")", "]")) else f"{names[frame]}(…)"
        path.append((name, profile.data.frames[frame].method is not None))
    return [*path, (f"new {made}", True)]
