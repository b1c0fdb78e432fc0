"""JVMs for the tests to attach to."""

import contextlib

from tests.support import PATIENCE_SECONDS, compile_program, default_jdk, running

DESK = r"com\.example\.desk\..*"
SELL = "com.example.desk.Till.sell(int, java.lang.String)"


def desk_program():
    return compile_program("attach", "com.example.desk.Desk", javac_options=("-parameters",))


class Server:
    """A process that answers each line with one line."""

    def __init__(self, process):
        self.process = process
        self.pid = process.pid

    def ask(self, line):
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()
        return self.process.stdout.readline().rstrip("\n")

    def finish(self):
        """What it printed that nobody asked for."""
        return "".join(self.process.communicate(timeout=PATIENCE_SECONDS))


@contextlib.contextmanager
def server(*options, jdk=None, program=None, through=(), **popen_options):
    java = [(jdk or default_jdk()).tool("java"), "-Xverify:all", "-XX:TieredStopAtLevel=1"]
    command = [*through, *java, *options, *(program or desk_program()).java_arguments]
    with running(command, **popen_options) as process:
        assert process.stdout.readline() == "ready\n", process.stderr.read()
        yield Server(process)
        with contextlib.suppress(ValueError):
            process.stdin.close()  # a JVM that exits by itself removes its temporary files
        process.wait(PATIENCE_SECONDS)


def calls(profile):
    errors = [error for each in profile.recordings for error in each["errors"]]
    assert not errors, errors
    return {row["method"]: row["calls"] for row in profile.rows("methods") if row["calls"]}
