"""What wrench itself writes to standard error."""

import contextlib
import sys


def say(text: str) -> None:
    from instrumenter.views.cells import printable

    print(f"wrench: {printable(text)}", file=sys.stderr)


def announce_pauses(heap: bool | None) -> None:
    if heap:
        tell(
            "wrench: --heap pauses the application to find what holds its survivors: a few times "
            "as the heap grows, and at the end. Each pause is a full collection or a search of "
            "the heap, which can take seconds for each gigabyte."
        )


def tell(text: str) -> None:
    if text and sys.stderr:
        with contextlib.suppress(OSError):
            print(text.rstrip("\n"), file=sys.stderr, flush=True)
