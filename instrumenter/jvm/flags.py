"""The JVM flags that wrench adds to a launch."""

from collections.abc import Collection, Sequence


def profiling_flags(
    mode: str, user_options: Sequence[str], major: int, modules: Collection[str]
) -> list[str]:
    """Flags for a JVM of this version and these modules. They go before the user's options."""
    if mode not in ("adaptive", "sample"):
        return []
    flags = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
    user_configures_jfr = any("FlightRecorderOptions" in option for option in user_options)
    if "jdk.jfr" in modules and not user_configures_jfr:
        flags.append("-XX:FlightRecorderOptions=stackdepth=256")
    return flags
