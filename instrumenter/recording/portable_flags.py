"""The agent's flags for JVMs that wrench does not start itself, and so knows nothing about."""

import os
import re
from collections.abc import Iterable

from instrumenter.config import Config
from instrumenter.errors import WrenchError
from instrumenter.recording.discovery import find_jvm
from instrumenter.recording.dry_run import check_patterns
from instrumenter.recording.flags import profiling_flags

_SPARK_PLUGIN = "wrench.agent.spark.WrenchPlugin"


def portable_flags(config: Config) -> list[str]:
    """The flags that no JVM refuses, however old or trimmed, and then the config's own."""
    return profiling_flags(config.mode, config.include) + _joined_to_values(config.jvm_options)


def check_patterns_if_possible(config: Config) -> None:
    """Without a JVM here to ask, it is the agent that reports a bad pattern."""
    if config.patterns:
        try:
            jvm = find_jvm()
        except WrenchError:
            return
        check_patterns(config, jvm)


def quoted_for_jvm(options: Iterable[str]) -> str:
    """For JAVA_TOOL_OPTIONS, where either kind of quote groups and nothing escapes."""
    return " ".join(
        '"' + option.replace('"', '"\'"\'"') + '"' if re.search(r"""[\s'"]""", option) else option
        for option in options
    )


def spark_settings(options: str, folder: str | os.PathLike[str]) -> dict[str, str]:
    """What turns the plugin on, given that Spark has the jar."""
    return {
        "spark.plugins": _SPARK_PLUGIN,
        "spark.wrench.options": options,
        "spark.wrench.folder": os.fspath(folder),
    }


def spark_jvm_settings(config: Config) -> dict[str, str]:
    # Java 21 and later warn without the last flag, and Java 8 does not know it.
    silence = ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+EnableDynamicAgentLoading"]
    flags = quoted_for_jvm([*portable_flags(config), *silence])
    return {f"spark.{role}.defaultJavaOptions": flags for role in ("driver", "executor")}


def _joined_to_values(options: Iterable[str]) -> list[str]:
    """Only the `java` launcher takes `--add-opens X`; the JVM itself needs `--add-opens=X`."""
    joined: list[str] = []
    for option in options:
        if option.startswith("-"):
            joined.append(re.sub(r"^(--[a-z-]+) +", r"\1=", option))
        elif joined and re.fullmatch(r"--[a-z-]+", joined[-1]):
            joined[-1] += f"={option}"
        else:
            raise WrenchError(
                f"jvm_options holds {option!r}, which only the `java` launcher could take. "
                "Write the JVM's own options, which start with a dash."
            )
    return joined
