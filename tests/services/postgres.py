"""A PostgreSQL server of the test's own, on the loopback address."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support import PATIENCE_SECONDS, eventually


@contextlib.contextmanager
def postgres():
    """Its JDBC URL."""
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
    if found[0] is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs PostgreSQL's initdb")
    tools = Path(found[0]).parent
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        quiet = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(folder, "nobody")
            quiet["user"] = "nobody"
        setup = ["-D", "data", "-U", "shop", "-A", "trust", "--no-sync", "--no-locale"]
        subprocess.run([tools / "initdb", *setup], check=True, **quiet)
        # Bound but not listening, it keeps others off the port and lets the server share it.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(("127.0.0.1", 0))
        place = ["-h", "127.0.0.1", "-p", str(probe.getsockname()[1])]
        server = subprocess.Popen(
            [tools / "postgres", "-D", "data", "-F", "-k", "", *place], **quiet
        )
        try:
            ready = [tools / "pg_isready", "-U", "shop", *place]
            eventually(lambda: server.poll() or not subprocess.run(ready, **quiet).returncode)
            assert server.poll() is None, "PostgreSQL did not start"
            yield f"jdbc:postgresql://127.0.0.1:{place[-1]}/postgres?user=shop"
        finally:
            server.send_signal(signal.SIGINT)
            server.wait(PATIENCE_SECONDS)
