"""What wrench itself writes to standard error."""

import contextlib
import sys


def say(text: str) -> None:
    from instrumenter.views.cells import printable

    print(f"wrench: {printable(text)}", file=sys.stderr)


def tell(text: str) -> None:
    if text and sys.stderr:
        with contextlib.suppress(OSError):
            print(text.rstrip("\n"), file=sys.stderr, flush=True)
