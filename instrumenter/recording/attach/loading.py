"""Getting the agent into a running JVM."""

import contextlib
import hashlib
import importlib.util
import os
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

from instrumenter.errors import WrenchError
from instrumenter.recording.agent_jar import agent_jar
from instrumenter.recording.agent_options import CUSTOM_LOADER_FIX
from instrumenter.recording.attach.mailbox import Mailbox
from instrumenter.recording.attach.ownership import files_of
from instrumenter.recording.attach.processes import HAS_PROC, Process
from instrumenter.recording.discovery import Jvm, find_jvm, tool_environment

_LONGEST_JAR_PATH = 400  # it is sent twice, and the JVM takes 1,024 bytes in all
_PATIENCE_SECONDS = 120


def load_agent(process: Process, java_home: str | os.PathLike[str] | None) -> Mailbox:
    """For a process that `checks.attachable` returned. The agent records nothing until asked."""
    helper = _helper_command(process, java_home)
    jar = agent_jar()
    build = hashlib.sha256(jar.read_bytes()).hexdigest()[:16]
    temporary = "/tmp" if HAS_PROC else tempfile.gettempdir()
    try:
        shared_jar = _visible_jar(process, jar, build)
        mailbox = Mailbox(process.seen_from_here(temporary), temporary, process.other_owner)
    except OSError as error:
        raise WrenchError(
            f"cannot write to the {temporary} of JVM {process.pid}: {error.strerror}. "
            "Attaching needs it writable, and with room for a profile."
        ) from None
    mailbox.peer = process
    owner = "self" if process.pid == os.getpid() else str(os.getpid())
    try:
        argument = "\n".join([mailbox.agent_folder, owner, build, shared_jar])
        _run_helper([*helper, shared_jar, argument], process)
    except BaseException:
        mailbox.close()
        raise
    return mailbox


def _helper_command(process: Process, java_home: str | os.PathLike[str] | None) -> list[str]:
    """It lacks the jar and the agent's argument."""
    if process.other_owner or process.has_other_mounts:
        owner = process.other_owner or (os.geteuid(), os.getegid())
        script, words = "handshake.py", [process.pid, process.own_pid, *owner]
        return [sys.executable, "-I", str(Path(__file__).with_name(script)), *map(str, words)]
    jpype = importlib.util.find_spec("jpype")
    if jpype is None or jpype.origin is None:
        raise WrenchError("JPype is missing from this Python. Install wrench again with pip.")
    library = _jvm_that_attaches(process, java_home).library
    paths = [Path(__file__).with_name("helper.py"), Path(jpype.origin).parents[1], library]
    return [sys.executable, "-I", *map(str, paths), str(process.pid)]


def _jvm_that_attaches(process: Process, java_home: str | os.PathLike[str] | None) -> Jvm:
    jvm = None
    try:
        jvm = find_jvm(java_home)
    except WrenchError:
        if java_home is not None or not _own_home(process):
            raise
    if java_home is None and not (jvm and "jdk.attach" in jvm.modules) and _own_home(process):
        jvm = find_jvm(_own_home(process))
    if jvm is None or "jdk.attach" not in jvm.modules:
        raise WrenchError(
            "attaching needs a JDK, and the Java that wrench found lacks the module jdk.attach. "
            "Name a JDK with --java-home or JAVA_HOME; any version from 11 will do."
        )
    return jvm


def _own_home(process: Process) -> Path | None:
    """The target's Java, unless it is one that only a container has."""
    home = process.java_home
    if home is None:
        return None
    here = Path(str(home).removeprefix(f"/proc/{process.pid}/root"))
    return here if _same_file(here, home) else None


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False


def _visible_jar(process: Process, jar: Path, build: str) -> str:
    """A path to the jar for the JVM. A copy must stay, as the JVM puts it on its class path."""
    name = str(jar)
    plain = name.isascii() and name.isprintable() and "=" not in name
    usable = plain and len(name) <= _LONGEST_JAR_PATH and not process.other_owner
    if not HAS_PROC or (usable and _same_file(jar, process.seen_from_here(name))):
        return name
    folder = f"/tmp/.wrench-agent-{process.uid}-{build}"
    here, content = process.seen_from_here(folder), jar.read_bytes()
    with files_of(process.other_owner):
        _copy_privately(content, here, jar.name, process.uid)
    return f"{folder}/{jar.name}"


def _copy_privately(content: bytes, here: Path, name: str, uid: int | None) -> None:
    with contextlib.suppress(FileExistsError):
        here.mkdir(0o700)
    descriptor = os.open(here, os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        facts = os.fstat(descriptor)
        if facts.st_uid != uid or stat.S_IMODE(facts.st_mode) != 0o700:
            raise WrenchError(f"{here} is not private to this user. Remove it and attach again.")
        copy = Path(f"/proc/self/fd/{descriptor}", name)
        if not copy.exists():
            with tempfile.NamedTemporaryFile(dir=copy.parent, delete=False) as draft:
                draft.write(content)
            os.replace(draft.name, copy)
    finally:
        os.close(descriptor)


def _run_helper(command: list[str], process: Process) -> None:
    try:
        # In a session of its own, Ctrl-C cannot stop it between the signal and the handshake.
        helper = subprocess.run(
            command,
            env=tool_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            start_new_session=True,
        )
    except subprocess.TimeoutExpired:
        raise WrenchError(f"JVM {process.pid} does not answer. Try when it is less busy.") from None
    if helper.returncode == 0:
        return
    if not process.is_alive():
        raise WrenchError(f"JVM {process.pid} ended while wrench was attaching.")
    said = (helper.stdout or helper.stderr).decode(errors="replace").strip().rpartition("\n")[2]
    fix = "If it has been attached to before, its socket in /tmp may be gone: restart it."
    if process.has_property("java.system.class.loader"):
        fix = CUSTOM_LOADER_FIX
    raise WrenchError(f"cannot attach to JVM {process.pid}: {said!r}. {fix}")
