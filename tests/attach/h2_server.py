"""H2's TCP server on loopback, with clients in a JVM of their own."""

import contextlib
import re

from tests.attach.targets import Server
from tests.support import compile_program, default_jdk, maven_jar, running

H2 = "com.h2database:h2:2.1.214"


class Load(Server):
    def counts(self, line="count"):
        """The queries that have succeeded, and those that have failed."""
        return tuple(map(int, self.ask(line).split()))


@contextlib.contextmanager
def h2_under_load(*options, clients=2, jdk=None):
    """The server's process, and its clients."""
    java, jar = (jdk or default_jdk()).tool("java"), maven_jar(H2)
    program = compile_program("attach_load", "com.example.Clients", classpath=[jar])
    serve = ["-Dh2.bindAddress=127.0.0.1", "-cp", jar, "org.h2.tools.Server"]
    with running([java, *options, *serve, "-tcp", "-tcpPort", "0", "-ifNotExists"]) as server:
        port = re.search(r":(\d+) ", server.stdout.readline())[1]
        url = f"jdbc:h2:tcp://127.0.0.1:{port}/mem:shop"
        with running([java, "-XX:-UsePerfData", *program.java_arguments, url, clients]) as load:
            assert load.stdout.readline() == "ready\n", load.stderr.read()
            yield server, Load(load)
        server.terminate()  # unlike a kill, this lets it remove its temporary files
        server.wait()
