"""The JVM flags that wrench adds to a launch."""

import re
from collections.abc import Sequence


def profiling_flags(mode: str, include: Sequence[str]) -> list[str]:
    """They go before the user's options, and no JVM refuses them."""
    flags = []
    if mode in ("adaptive", "exact", "count") and any(map(_may_include_boxes, include)):
        # Else the JIT drops calls of valueOf that it finds needless, and their counts with them.
        flags.append("-XX:-EliminateAutoBox")
    if mode in ("adaptive", "sample"):
        flags += ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
    return flags


def _may_include_boxes(pattern: str) -> bool:
    return {"java", "lang"} <= set(re.split(r"\\[QE]|\W", pattern))
