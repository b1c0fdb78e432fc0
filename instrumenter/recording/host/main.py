"""The host's two threads: one is Java's `main`, the other outlives no parent."""

import contextlib
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator

from instrumenter.recording.host import internals, platforms
from instrumenter.recording.host.jni import JavaError, Jni, Reference
from instrumenter.recording.host.job import BAD_PATTERN_FILE, STARTUP_LOG, Job, read_job

_STDERR = 2
_HOST_FRAMES_BYTES = 16 * 1024
_STACK_GRANULE = 64 * 1024
_PARENT_POLL_SECONDS = 0.25
_SHUTDOWN_GRACE_SECONDS = 10


def main(folder: str) -> None:
    gc.disable()  # JPype would answer a Python collection with System.gc()
    _fill_closed_streams()
    job = read_job(folder)
    _undo_python_startup(job)
    for option in job.options:
        if option.startswith("-XX:NativeMemoryTracking="):  # Java 11 learns it from its launcher
            os.environ[f"NMT_LEVEL_{os.getpid()}"] = option.partition("=")[2]
    if sys.platform == "darwin" or job.on_first_thread:
        threading.Thread(target=_end_with, args=(job.parent_pid,)).start()
    if job.on_first_thread:
        os.environ[f"JAVA_STARTED_ON_FIRST_THREAD_{os.getpid()}"] = "1"  # AWT looks for it
        _run_and_exit(job, folder)
    # Like `java`, leave the first thread: the JVM cannot size or guard its stack.
    threading.stack_size(_stack_bytes(job))
    threading.Thread(target=_run_and_exit, args=(job, folder)).start()
    if sys.platform == "darwin":
        platforms.serve_cocoa()
    _end_with(job.parent_pid)


def _end_with(parent: int) -> None:
    _wait_for_death_of(parent)
    signal.raise_signal(signal.SIGTERM)
    time.sleep(_SHUTDOWN_GRACE_SECONDS)
    os._exit(1)


def _fill_closed_streams() -> None:
    """Else the next file to be opened would become a standard stream."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= _STDERR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def _undo_python_startup(job: Job) -> None:
    if job.lc_ctype is None:
        os.environ.pop("LC_CTYPE", None)
    else:
        os.environ["LC_CTYPE"] = job.lc_ctype
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if job.signals_to_unblock:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, job.signals_to_unblock)


def _stack_bytes(job: Job) -> int:
    small_default = os.name == "nt" or os.uname().machine == "x86_64"
    wanted = job.stack_bytes or (1 if small_default else 2) << 20
    # Too small an -Xss is for the JVM to refuse, which needs a stack to do it on.
    wanted = min(max(wanted + _HOST_FRAMES_BYTES, 256 * 1024), 1 << 30)
    return -(-wanted // _STACK_GRANULE) * _STACK_GRANULE


def _wait_for_death_of(parent: int) -> None:
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    while os.getppid() == parent and os.name != "nt":
        time.sleep(_PARENT_POLL_SECONDS)


def _run_and_exit(job: Job, folder: str) -> None:
    exit_code = 1
    try:
        platforms.load_agent_library(job.library)
        with _startup_log(folder):
            jni, main_class = _prepare(job, folder)
        internals.renew_standard_error(jni)
        exit_code = _call_main(jni, main_class, job.arguments)
        jni.end()
    except Exception as error:
        if "Unable to start JVM" not in str(error):  # else the JVM has said why
            print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    finally:
        _exit_like_c(exit_code)


@contextlib.contextmanager
def _startup_log(folder: str) -> Iterator[None]:
    """Hold back standard error, so that a failed start becomes one message from wrench."""
    original = os.dup(_STDERR)
    with open(os.path.join(folder, STARTUP_LOG), "a+b", buffering=0) as log:
        os.dup2(log.fileno(), _STDERR)
        yield
        os.dup2(original, _STDERR)
        log.seek(0)
        with contextlib.suppress(OSError), open(original, "wb") as stderr:
            stderr.write(log.readall())
    for name in os.listdir(folder):
        os.remove(os.path.join(folder, name))
    os.rmdir(folder)


def _prepare(job: Job, folder: str) -> tuple[Jni, Reference]:
    if inherited := os.environ.get("JDK_JAVA_OPTIONS"):
        os.write(_STDERR, os.fsencode(f"NOTE: Picked up JDK_JAVA_OPTIONS: {inherited}\n"))
    jni = internals.start_jvm(job)
    for pattern in job.patterns:
        if problem := _problem_with(jni, pattern):
            with open(os.path.join(folder, BAD_PATTERN_FILE), "w", encoding="utf-8") as file:
                file.write(f"{pattern}\n{problem}")
            os._exit(1)
    try:
        jni.call_static(jni.find_class("wrench/agent/Agent"), "hostReady()V")
        return jni, internals.load_main_class(jni, job)
    except JavaError:
        jni.print_exception()
        os._exit(1)


def _problem_with(jni: Jni, pattern: str) -> str | None:
    check = jni.find_class("wrench/agent/tools/PatternCheck")
    method = "problemWith(Ljava/lang/String;)Ljava/lang/String;"
    problem = jni.call_static(check, method, jni.string(pattern))
    return None if problem is None else jni.text(problem)


def _call_main(jni: Jni, main_class: Reference, arguments: list[str]) -> int:
    is_static, takes_arguments = internals.shape_of_main(jni)
    method = "main([Ljava/lang/String;)V" if takes_arguments else "main()V"
    strings = [internals.platform_string(jni, argument) for argument in arguments]
    values = [jni.string_array(strings)] if takes_arguments else []
    try:
        jni.method(main_class, method, static=is_static)  # runs the static initialiser
        instance = None if is_static else jni.construct(main_class)
    except JavaError:
        jni.print_exception()
        return 1
    try:
        if is_static:
            jni.call_static(main_class, method, *values)
        else:
            jni.call(instance, method, *values)
    except JavaError:
        return 1  # the exception stays pending, for the application's handler
    return 0


def _exit_like_c(code: int) -> None:
    """Flush what native code printed, but run none of Python's or JPype's shutdown."""
    import ctypes

    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
    os._exit(code)
