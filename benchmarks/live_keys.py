"""How quickly the live view answers keys while it follows 10,000 methods that all keep running.

python -m benchmarks.live_keys
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from textual import events

import instrumenter
from instrumenter.live.app import LiveApp
from instrumenter.live.feed import Feed
from tests.attach.targets import server
from tests.support import compile_program

METHODS_IN_A_CLASS = 100
PRESSES = 150
MAIN = """package wide;
public class Main {
  public static void main(String[] args) throws Exception {
    Thread caller = new Thread(() -> {
      for (int n = 0; ; java.util.concurrent.locks.LockSupport.parkNanos(200_000_000)) { %s }
    });
    caller.setDaemon(true);
    caller.start();
    System.out.println("ready");
    System.in.read();
  }
}"""


def wide_program(folder, methods):
    names = [f"Part{number}" for number in range(methods // METHODS_IN_A_CLASS)]
    steps = range(METHODS_IN_A_CLASS)
    body = "".join(f"static int step{at}(int n) {{ return n * 31 + {at}; }}\n" for at in steps)
    body += (
        "static int all(int n) {" + "".join(f"n = step{at}(n);\n" for at in steps) + "return n;}"
    )
    for name in names:
        Path(folder, f"{name}.java").write_text(f"package wide; class {name} {{ {body} }}")
    Path(folder, "Main.java").write_text(MAIN % "".join(f"n = {each}.all(n);" for each in names))
    return compile_program(folder, "wide.Main")


async def delays(app, methods):
    """From the moment at which a key is due to the moment at which the cursor has moved."""
    async with app.run_test(size=(120, 40)):
        table, found = app.panes["cpu"].table, []
        while len(table.sheet.rows) < methods:
            await asyncio.sleep(0.1)
        for _ in range(PRESSES):
            due = time.perf_counter() + 0.05
            await asyncio.sleep(0.05)
            moved = asyncio.Event()
            table.action_move = lambda rows, moved=moved: (
                type(table).action_move(table, rows),
                table.call_after_refresh(moved.set),
            )
            app.post_message(events.Key("down", None))
            await moved.wait()
            found.append(1000 * (time.perf_counter() - due))
        return sorted(found)


def main():
    for methods in (100, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            program = wide_program(folder, methods)
        with server(program=program) as wide, instrumenter.attach(wide.pid) as session:
            times = asyncio.run(delays(LiveApp(Feed(session)), methods))
        median, slow = statistics.median(times), times[len(times) * 95 // 100]
        print(
            f"{methods:6,} methods: median {median:.0f} ms, p95 {slow:.0f}, worst {times[-1]:.0f}"
        )


if __name__ == "__main__":
    main()
