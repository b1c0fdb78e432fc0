"""A script that loads an agent into a JVM of another user or mount namespace, on Linux.

The attach API of most JDKs looks in the wrong /tmp for these, and root must not run another
user's JDK. It speaks to the JVM as the JVM's own user, which any version and container accepts.
"""

import contextlib
import os
import signal
import socket
import struct
import sys
import time

_PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.02
_CREDENTIALS = struct.Struct("3i")


def main(pid: int, own_pid: int, uid: int, gid: int, jar: str, argument: str) -> str | None:
    """Returns what went wrong."""
    os.chdir(f"/proc/{pid}/root/tmp")
    if (uid, gid) != (os.geteuid(), os.getegid()):
        os.setgroups([])
        os.setgid(gid)
        os.setuid(uid)
    address = f".java_pid{own_pid}"
    if not os.path.exists(address):
        _wake_listener(pid, own_pid, address)
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
        if _CREDENTIALS.unpack(peer)[0] != pid:
            return f"/tmp/{address} belongs to another process"
        words = ["1", "load", "instrument", "false", f"{jar}={argument}"]
        connection.sendall(b"".join(os.fsencode(word) + b"\0" for word in words))
        answer = connection.makefile("rb").read(4096).decode(errors="replace").split()
    return None if answer[:1] == answer[-1:] == ["0"] else " ".join(answer[1:]) or "no answer"


def _wake_listener(pid: int, own_pid: int, address: str) -> None:
    """With this file there, SIGQUIT starts the listener instead of printing the threads."""
    trigger = f".attach_pid{own_pid}"
    os.close(os.open(trigger, os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600))
    try:
        os.kill(pid, signal.SIGQUIT)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not os.path.exists(address) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(trigger)


if __name__ == "__main__":
    process, inner, user, group = map(int, sys.argv[1:5])
    try:
        sys.exit(main(process, inner, user, group, *sys.argv[5:]))
    except OSError as error:
        sys.exit(error.strerror)
