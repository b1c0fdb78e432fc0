"""Whether a process may be attached to. Attaching sends SIGQUIT, which ends all but a ready JVM."""

import os
import shlex
import signal
import sys
import time

from instrumenter.errors import WrenchError
from instrumenter.recording.attach.processes import HAS_PROC, Process
from instrumenter.recording.discovery import OLDEST_JAVA, SAMPLED_JAVA, USE_HOTSPOT

_START_UP_SECONDS = 5
_SURELY_STARTED_SECONDS = 2
_LIST = "`wrench ps` lists the JVMs."


def attachable(pid: int) -> Process:
    """The JVM with this number. Raises WrenchError, having sent nothing, for any other process."""
    deadline = time.monotonic() + _START_UP_SECONDS
    while True:
        process = Process(pid)
        if problem := _problem_with(process):
            raise WrenchError(problem)
        if _is_ready(process):
            return process
        if time.monotonic() > deadline:
            raise WrenchError(
                f"JVM {pid} is not ready to be attached to: it is still starting, or it has no "
                "handler for the attach signal. Try again once it runs."
            )
        time.sleep(0.1)


def _problem_with(process: Process) -> str | None:
    pid = process.pid
    if not process.is_alive():
        return f"there is no {'process' if HAS_PROC else 'JVM'} {pid}. {_LIST}"
    if (owner := process.status.get("Tgid", [str(pid)])[0]) != str(pid):
        return f"{pid} is a thread of process {owner}. Attach to {owner}."
    if problem := _foreign(process):
        return problem
    if process.other_owner and not os.path.exists(f"/proc/{pid}/root"):
        return (
            f"root may not look into process {pid} here. In a container, add the capability "
            "SYS_PTRACE, or run wrench as the JVM's user."
        )
    if not process.is_jvm:
        return f"process {pid} ({process.name!r}) is not a JVM. {_LIST}"
    if "/libj9vm" in process.mapped:
        return f"JVM {pid} is OpenJ9. {USE_HOTSPOT}"
    if process.major not in (None, SAMPLED_JAVA) and (process.major or 0) < OLDEST_JAVA:
        return f"JVM {pid} is Java {process.major}. Run it on Java {OLDEST_JAVA} or later."
    if process.status.get("State", ["R"])[0] in "Tt":
        return f"JVM {pid} is suspended. Resume it with `kill -CONT {pid}`."
    return _forbidden(process)


def _foreign(process: Process) -> str | None:
    owner = process.other_owner
    if owner is None or os.geteuid() == 0:
        return None
    whose = f"user {process.user}" if owner[0] != os.geteuid() else f"group {owner[1]}"
    # sudo has a PATH of its own, on which a wrench in a virtual environment is not.
    command = shlex.join([sys.executable, "-m", "instrumenter", "attach", str(process.pid)])
    return (
        f"process {process.pid} belongs to {whose}, and only its owner or root may attach. "
        f"Run `sudo {command}`."
    )


def _forbidden(process: Process) -> str | None:
    pid, home = process.pid, process.java_home
    instead = "or start it with the flag that `wrench agent` prints."
    capabilities = str(process.counters.get("sun.rt.jvmCapabilities", ""))
    if capabilities.startswith("0") or process.flag("DisableAttachMechanism"):
        return (
            f"JVM {pid} has attaching disabled. "
            f"Restart it without -XX:+DisableAttachMechanism, {instead}"
        )
    if process.flag("EnableDynamicAgentLoading") is False:
        return (
            f"JVM {pid} takes no agent while it runs. "
            f"Restart it with -XX:+EnableDynamicAgentLoading, {instead}"
        )
    if option := process.archive_option:
        return (
            f"JVM {pid} may write a class-data archive as it exits, and can crash then if an agent "
            f"has been in it. Restart it without {option}."
        )
    if home and (home / "lib/modules").exists() and not (home / "lib/libinstrument.so").exists():
        return (
            f"JVM {pid} lacks the module java.instrument, which every agent needs. "
            "Add it to jlink's --add-modules."
        )
    return None


def _is_ready(process: Process) -> bool:
    if not HAS_PROC:
        return bool(process.counters.get("sun.rt.vmInitDoneTime"))
    if not (
        process.counters.get("sun.rt.vmInitDoneTime")
        or (not process.counters and process.age_seconds > _SURELY_STARTED_SECONDS)
    ):
        return False
    listens = process.seen_from_here(f"/tmp/.java_pid{process.own_pid}").exists()
    if listens and process.has_thread("Attach Listener"):
        return True
    catches_quit = int(process.status.get("SigCgt", ["0"])[0], 16) >> (signal.SIGQUIT - 1) & 1
    return bool(catches_quit) and process.has_thread("Signal Dispatcher")
