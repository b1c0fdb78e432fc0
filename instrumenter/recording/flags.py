"""The JVM flags that wrench adds to a launch."""

import re
from collections.abc import Collection, Sequence


def profiling_flags(
    mode: str,
    user_options: Sequence[str],
    major: int,
    modules: Collection[str],
    include: Sequence[str] = (),
) -> list[str]:
    """Flags for a JVM of this version and these modules. They go before the user's options."""
    flags = []
    if mode in ("adaptive", "exact", "count") and any(map(_may_include_boxes, include)):
        # Else the JIT drops calls of valueOf that it finds needless, and their counts with them.
        flags.append("-XX:-EliminateAutoBox")
    if mode not in ("adaptive", "sample"):
        return flags
    flags += ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
    # The flag would also bring the recorder's module into a JVM that was told to leave it out.
    user_configures_jfr = any(
        "FlightRecorderOptions" in option or "--limit-modules" in option for option in user_options
    )
    if "jdk.jfr" in modules and not user_configures_jfr:
        flags.append("-XX:FlightRecorderOptions=stackdepth=256")
    return flags


def _may_include_boxes(pattern: str) -> bool:
    return {"java", "lang"} <= set(re.split(r"\\[QE]|\W", pattern))
