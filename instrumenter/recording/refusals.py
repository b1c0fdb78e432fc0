"""Why an application did not start, as one message."""

import re
import signal
from pathlib import Path

from instrumenter.config import Config
from instrumenter.errors import WrenchError
from instrumenter.recording.agent_options import CUSTOM_LOADER_FIX, bad_pattern
from instrumenter.recording.application import Application
from instrumenter.recording.class_files import class_files
from instrumenter.recording.host.job import BAD_PATTERN_FILE, STARTUP_LOG

_STOPPED_ON_REQUEST = {
    status for number in (signal.SIGINT, signal.SIGTERM) for status in (-number, 128 + number)
}
_CLASS_VERSION_OFFSET = 44
_CLASS_FOLDERS = ("bin", "build", "classes", "main", "out")


def explain_failed_start(
    folder: Path, status: int, application: Application, config: Config
) -> WrenchError | None:
    """The error for what the host left in `folder`, or None if the user stopped it."""
    if rejected := _read(folder / BAD_PATTERN_FILE):
        pattern, _, problem = rejected.partition("\n")
        return bad_pattern(config, pattern, problem)
    if status in _STOPPED_ON_REQUEST:
        return None
    log = _read(folder / STARTUP_LOG)
    missing = re.search(r"main class (\S+)\s+Caused by: \S+ClassNotFoundException: \1", log)
    if missing:
        known = [file.name for file in class_files(application)]
        return _missing_main_class(missing[1], application, known)
    if newer := re.search(r"class file version (\d+)\.0\)", log):
        needed = int(newer[1]) - _CLASS_VERSION_OFFSET
        return WrenchError(
            f"{application.target} needs Java {needed}, and this JVM is older. "
            "Choose a newer one with --java-home or JAVA_HOME."
        )
    if "appendToClassPathForInstrumentation" in log:
        return WrenchError(f"{application.target} did not start. {CUSTOM_LOADER_FIX}")
    if "AccessControlException" in log:
        return WrenchError(
            "the security manager keeps wrench out of this JVM. "
            "Leave out -Djava.security.manager while you profile."
        )
    if "main class" in log or "ain method" in log:
        fix = "Check the main class and the class path."
    else:
        fix = "Check the JVM options: -J, jvm_options in the config, and JAVA_TOOL_OPTIONS."
    said = "".join(f"\n    {line}" for line in log.strip().splitlines()[:30])
    cause = f"The JVM says:{said}\n" if said else f"The JVM ended with status {status}. "
    return WrenchError(f"{application.target} did not start. {cause}{fix}")


def require_main_class(application: Application, known: list[str]) -> None:
    """For commands that read the application without starting it."""
    if not application.is_jar and application.target.replace("/", ".") not in known:
        raise _missing_main_class(application.target, application, known)


def _missing_main_class(name: str, application: Application, known: list[str]) -> WrenchError:
    import difflib

    simple = name.rpartition(".")[2].lower()
    nearest = [each for each in known if each.rpartition(".")[2].lower() == simple][:3]
    nearest = nearest or difflib.get_close_matches(name, known, n=1, cutoff=0.75)
    absent = [entry for entry in application.class_path if not Path(entry).exists()]
    below = [each.removesuffix(f".{name}") for each in nearest if each.endswith(f".{name}")]
    folders = [Path(entry, *each.split(".")) for entry in application.class_path for each in below]
    # A folder such as target/classes is a mistake in the path; com/example is one in the name.
    roots = [each for each in folders if each.is_dir() and each.name in _CLASS_FOLDERS]
    if roots:
        fix = f"It is in {roots[0]}: use --classpath {roots[0]}"
    elif nearest:
        fix = f"Did you mean {' or '.join(nearest)}?"
    elif absent:
        fix = f"Correct --classpath: {', '.join(absent[:3])} does not exist."
    elif application.is_jar:
        fix = "Correct Main-Class in its manifest."
    else:
        fix = "Name the folder or jar that holds it with --classpath."
    place = f"in {application.target}" if application.is_jar else "on the class path"
    return WrenchError(f"the main class {name} is not {place}. {fix}")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
