"""A script that loads an agent through JPype and the JDK's attach API.

It has a process of its own, since a process gets one JVM for life and the caller's may be in use.
"""

import ctypes
import os
import sys


def main(jpype_root: str, library: str, pid: str, jar: str, argument: str) -> None:
    sys.path.append(jpype_root)
    import jpype

    # On Windows it brings the C runtime, which the JVM's library would seek beside Python.
    launcher = os.path.join(os.path.dirname(os.path.dirname(library)), "jli.dll")
    if os.path.exists(launcher):
        ctypes.CDLL(launcher)
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx64m"]
    jpype.startJVM(*options, "-Dsun.tools.attach.attachTimeout=30000", jvmpath=library)
    try:
        machine = jpype.JClass("com.sun.tools.attach.VirtualMachine").attach(pid)
        machine.loadAgent(jar, argument)
        machine.detach()
    except jpype.JException as refusal:
        # A newer JDK takes Java 8's answer for success, a bare 0, for an error's text.
        if str(refusal.getMessage()).removeprefix("Failed to load agent library: ") == "0":
            os._exit(0)
        print(refusal.getMessage(), flush=True)
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
