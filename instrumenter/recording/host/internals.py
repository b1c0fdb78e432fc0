"""Every use of JPype's and the JDK's private API that makes the host behave like `java`."""

import os
import sys
from ctypes import c_int32

from instrumenter.recording.host.jni import Jni, Reference
from instrumenter.recording.host.job import Job

_LAUNCHER = "sun/launcher/LauncherHelper"
_LAUNCH_CLASS, _LAUNCH_JAR = 1, 2
_TRUE = c_int32(1)


def start_jvm(job: Job) -> Jni:
    """Start the JVM through JPype and remove what JPype leaves in it."""
    import _jpype
    import jpype

    support = os.path.join(os.path.dirname(os.path.dirname(jpype.__file__)), "org.jpype.jar")
    options = (*job.options, f"-Djava.class.path={job.class_path}{os.pathsep}{support}")
    # jpype.startJVM would swap the system class loader for a path that is not ASCII, and would
    # build Python wrappers that the host never uses. The last flag leaves signals to the JVM.
    _jpype.startup(job.library, options, False, False, True, None)
    jni = Jni(job.library)
    jni.reserve_references(256 + 2 * len(job.arguments) + 4 * len(job.patterns))
    _stop_reference_queue(jni)
    _remove_shutdown_hook(jni)
    # The agent emptied the property, or JPype would have initialised the JDBC drivers on it.
    jni.call_static(
        jni.find_class("java/lang/System"),
        "setProperty(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;",
        jni.string("java.class.path"),
        platform_string(jni, job.class_path),
    )
    return jni


def load_main_class(jni: Jni, job: Job) -> Reference:
    """Apply the manifest and load the class. On a mistake the JDK prints it and exits."""
    main_class: Reference = jni.call_static(
        jni.find_class(_LAUNCHER),
        "checkAndLoadMain(ZILjava/lang/String;)Ljava/lang/Class;",
        _TRUE,
        c_int32(_LAUNCH_JAR if job.is_jar else _LAUNCH_CLASS),
        platform_string(jni, job.target),
    )
    return main_class


def renew_standard_error(jni: Jni) -> None:
    """On Windows the JVM keeps the handle that the stream had at its start, which is now closed."""
    if sys.platform == "win32":
        import msvcrt

        owner = jni.find_class("java/io/FileDescriptor")
        stream = jni.get_static(owner, "err", "Ljava/io/FileDescriptor;")
        jni.set_long(stream, "handle", msvcrt.get_osfhandle(2))


def shape_of_main(jni: Jni) -> tuple[bool, bool]:
    """Whether the `main` that the JDK chose is static, and whether it takes arguments."""
    launcher = jni.find_class(_LAUNCHER)
    is_static = jni.get_static(launcher, "isStaticMain", "Z")
    if is_static is not None:
        return bool(is_static), not jni.get_static(launcher, "noArgMain", "Z")
    preview_flags = jni.get_static(launcher, "mainType", "I") or 0  # Java 21 only
    return not preview_flags & 2, not preview_flags & 1


def platform_string(jni: Jni, text: str) -> Reference:
    """A command-line word, decoded by the JVM's locale and not by Python's."""
    if os.name == "nt":
        return jni.string(text)
    method = "makePlatformString(Z[B)Ljava/lang/String;"
    content = jni.byte_array(os.fsencode(text))
    string: Reference = jni.call_static(jni.find_class(_LAUNCHER), method, _TRUE, content)
    return string


def _stop_reference_queue(jni: Jni) -> None:
    """Its thread would show in the application's thread group, and call Python at each GC."""
    name = "org/jpype/ref/JPypeReferenceQueue"
    threads = jni.call_static(
        jni.find_class("java/lang/Thread"), "getAllStackTraces()Ljava/util/Map;"
    )
    jni.call(jni.call_static(jni.find_class(name), f"getInstance()L{name};"), "stop()V")
    for thread in _threads_named(jni, threads, "Python Reference Queue"):
        jni.call(thread, "join()V")


def _remove_shutdown_hook(jni: Jni) -> None:
    """JPype's hook interrupts the application's. It is the last thread that got a number."""
    owner, field = jni.find_class("java/lang/Thread"), "threadInitNumber"
    if jni.get_static(owner, field, "I") is None:
        owner, field = jni.find_class("java/lang/Thread$ThreadNumbering"), "next"
    number = jni.get_static(owner, field, "I") - 1
    registry = jni.find_class("java/lang/ApplicationShutdownHooks")
    hooks = jni.get_static(registry, "hooks", "Ljava/util/IdentityHashMap;")
    for hook in _threads_named(jni, hooks, f"Thread-{number}"):
        jni.call(hooks, "remove(Ljava/lang/Object;)Ljava/lang/Object;", hook)
        jni.set_static_int(owner, field, number)


def _threads_named(jni: Jni, by_thread: Reference, name: str) -> list[Reference]:
    keys = jni.call(jni.call(by_thread, "keySet()Ljava/util/Set;"), "toArray()[Ljava/lang/Object;")
    return [
        thread
        for thread in jni.elements(keys)
        if jni.text(jni.call(thread, "getName()Ljava/lang/String;")) == name
    ]
