"""A Config in the form that the agent reads."""

import os
from pathlib import Path
from urllib.parse import quote

from instrumenter.config import Config
from instrumenter.config.settings import KEYS
from instrumenter.errors import WrenchError

CUSTOM_LOADER_FIX = (
    "No agent loads unless the class in -Djava.system.class.loader has a method "
    "appendToClassPathForInstrumentation(String) that adds a jar to it. Add that method, or start "
    "the JVM without the property."
)


def agent_options(config: Config, **more: str | Path) -> str:
    """`key=value,...` with percent-encoded values. `more` adds keys such as `output`."""
    pairs = [(key, os.fspath(value)) for key, value in more.items()]
    for key in KEYS:
        value = getattr(config, key)
        if key != "jvm_options" and value is not None:
            pairs += [(key, str(each)) for each in (value if isinstance(value, tuple) else [value])]
    return ",".join(f"{key}={quote(value, errors='surrogateescape')}" for key, value in pairs)


def javaagent_flag(jar: Path | str, options: str) -> str:
    if "=" in str(jar):
        raise WrenchError(
            f"the JVM cannot load an agent from {jar}, because the path holds `=`. "
            "Install wrench in another folder."
        )
    return f"-javaagent:{jar}={options}"


def bad_pattern(config: Config, pattern: str, problem: str) -> WrenchError:
    """The error for a pattern that java.util.regex rejected."""
    fix = (
        "Patterns are not globs: write `.*` for any text and `\\.` for a dot."
        if "Dangling" in problem
        else "Put a backslash before a character that is meant literally."
    )
    place = config.origins.get(pattern, "config")
    return WrenchError(f"{place}: '{pattern}' is no Java regex: {problem}. {fix}")
