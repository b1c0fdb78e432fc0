"""`--live`, for `attach` and for `run`."""

import contextlib
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from instrumenter.cli.ending import EndRequest
from instrumenter.cli.running import print_summary
from instrumenter.cli.status_line import StatusLine
from instrumenter.config import Config
from instrumenter.errors import WrenchError
from instrumenter.recording.application import Application
from instrumenter.recording.attach.mailbox import JvmEnded, Mailbox
from instrumenter.recording.attach.processes import Process
from instrumenter.recording.destination import Destination
from instrumenter.recording.discovery import Jvm
from instrumenter.recording.launch import has_reached_main, launch
from instrumenter.recording.session import Session

if TYPE_CHECKING:
    from instrumenter.live.output import Streams


def require_terminal() -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        raise WrenchError(
            "--live needs a terminal on standard input and standard error. "
            "Leave it out to get a summary at the end."
        )


def watch(
    session: Session,
    destination: Destination,
    end: EndRequest,
    status: StatusLine,
    streams: "Streams | None" = None,
) -> bool:
    """Shows the view, restores the classes and saves. False means: let the application run on."""
    from instrumenter.live.app import LiveApp
    from instrumenter.live.feed import Feed

    feed = Feed(session)
    with contextlib.suppress(JvmEnded):
        session.mailbox.ask("snapshot")
    feed.poll()
    app = LiveApp(feed, streams, lambda: end.made)
    try:
        with end.on_failed_write():
            # A fault in the view gives None, and is no reason to stop the application.
            return bool(app.run()) or end.made
    finally:
        session.mailbox.on_progress = status.progress
        app.worker.shutdown(cancel_futures=True)
        if streams:
            streams.release()
        try:
            feed.finish().save(destination.path)
        except WrenchError as error:
            if streams is None:
                raise
            status.say(str(error), always=True)  # the exit code is the application's


def run_live(
    application: Application,
    arguments: Sequence[str],
    config: Config,
    jvm: Jvm,
    output: str | None,
    quiet: bool,
) -> int:
    """Returns the application's exit code."""
    from instrumenter.live.output import Streams

    require_terminal()
    destination = Destination(output, application.name)
    status = StatusLine(quiet)
    mailbox = Mailbox(Path(tempfile.gettempdir()), tempfile.gettempdir())

    def wait(host: "subprocess.Popen[bytes]") -> None:
        assert host.stdin and host.stdout and host.stderr
        streams = Streams(host.stdin, host.stdout, host.stderr)
        mailbox.peer = Process(host.pid)
        session = Session(mailbox, config)
        with EndRequest() as end:
            while not (has_reached_main(host) or end.made or host.poll() is not None):
                time.sleep(0.02)
            if not has_reached_main(host) or watch(session, destination, end, status, streams):
                host.terminate()
            else:
                streams.forward_keyboard()
            streams.release()
            _wait_for_exit(host, end)
        streams.drain()

    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    keys = {"control": mailbox.agent_folder}
    try:
        outcome = launch(
            application, arguments, config, jvm, mailbox.agent_profile, wait, (), keys, **pipes
        )
    finally:
        mailbox.close()
        if not destination.was_written():
            destination.restore()
    if destination.was_written():
        print_summary(destination.path, quiet)
    else:
        status.say("no profile was written.", always=True)
    return outcome.exit_code


def _wait_for_exit(host: "subprocess.Popen[bytes]", end: EndRequest) -> None:
    """The terminal's Ctrl-C reaches the application by itself; a second one kills it."""
    relayed = end.made
    try:
        while host.poll() is None:
            if end.made and not relayed and end.signal != signal.SIGINT:
                host.terminate()
                relayed = True
            with contextlib.suppress(subprocess.TimeoutExpired):
                host.wait(0.1)
    except KeyboardInterrupt:
        host.kill()
