"""`--live` in a pseudo-terminal, from the command line to the exit."""

import contextlib
import os
import signal
import subprocess
import sys
import threading

import pytest

import instrumenter
from tests.attach.targets import SELL, calls, desk_program, server
from tests.support import PATIENCE_SECONDS, WRENCH, environment, eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a pseudo-terminal")

_ENTERS_THE_VIEW = b"\x1b[?1049h"
_LEAVES_THE_VIEW = b"\x1b[?1049l"


class Console:
    def __init__(self, process, descriptor):
        self.process, self.written = process, b""
        self._descriptor, self._closing = descriptor, False
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def type(self, keys, *, after):
        eventually(lambda: after.encode() in self.written or self.process.poll() is not None)
        assert after.encode() in self.written, self.written[-2000:]
        os.write(self._descriptor, keys.encode())

    def close(self):
        self._closing = True
        self._reader.join()

    def after_the_view(self):
        self._reader.join(PATIENCE_SECONDS)
        return self.written.rpartition(_LEAVES_THE_VIEW)[2].decode()

    def _read(self):
        import select

        with contextlib.suppress(OSError):
            while not self._closing:
                if select.select([self._descriptor], [], [], 0.05)[0]:
                    self.written += os.read(self._descriptor, 1 << 16)
        os.close(self._descriptor)


@contextlib.contextmanager
def console(*arguments, **options):
    outer, inner = os.openpty()
    options = dict.fromkeys(("stdin", "stdout", "stderr"), inner) | options
    env = environment({"TERM": "xterm", "COLUMNS": 80, "LINES": 24, "LC_ALL": "C.UTF-8"})
    with subprocess.Popen([*WRENCH, *map(str, arguments)], env=env, **options) as process:
        os.close(inner)
        opened = Console(process, outer)
        try:
            yield opened
        finally:
            process.kill()
            opened.close()


def test_run_shows_the_output_and_can_let_the_application_run_on(tmp_path):
    path, stdout = tmp_path / "p.wrench", tmp_path / "stdout"
    arguments = ["run", *desk_program().wrench_arguments, "--live", "--mode", "count", "-o", path]
    with stdout.open("w") as file, console(*arguments, stdout=file) as live:
        live.type("7", after="Output")
        live.process.send_signal(signal.SIGCONT)  # as a terminal does that closes
        live.type("\rsell 1000\r", after="ready")
        live.type("\x11", after="1203800")
        live.type("r", after="let it run on")
        live.type("", after="restored the classes")
        live.process.send_signal(signal.SIGCONT)  # as `fg` does
        live.type("sell 1\nexit 5\n", after="restored the classes")
        assert live.process.wait(PATIENCE_SECONDS) == 5
        assert "Till.sell" in live.after_the_view()
    assert live.written.count(_ENTERS_THE_VIEW) == 1
    assert stdout.read_text() == "ready\n1203800\n5\n"
    assert calls(instrumenter.load(path))[SELL] == 1001


def test_an_application_that_does_not_start_gets_a_message_and_no_view(tmp_path):
    with console("run", "-cp", tmp_path, "Missing", "--live", "-o", tmp_path) as live:
        assert live.process.wait(PATIENCE_SECONDS) == 2
        assert "Missing is not on the class path" in live.after_the_view()
    assert _LEAVES_THE_VIEW not in live.written
    assert list(tmp_path.iterdir()) == []


def take_terminal():
    import fcntl
    import termios

    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


@pytest.mark.parametrize("prepare", [take_terminal, None], ids=["SIGHUP", "no signal"])
def test_a_terminal_that_closes_restores_the_classes_and_saves(tmp_path, prepare):
    path = tmp_path / "p.wrench"
    with server() as desk:
        arguments = ["attach", desk.pid, "--live", "--mode", "count", "-o", path]
        with console(*arguments, start_new_session=True, preexec_fn=prepare) as live:
            live.type("", after="Config")
            desk.ask("sell 9")
            live.close()
            assert live.process.wait(PATIENCE_SECONDS) == 0
        eventually(lambda: desk.ask("agent-threads") == "[]")
    saved = instrumenter.load(path)
    assert (calls(saved)[SELL], saved.recordings[0]["state"]) == (9, "final")
