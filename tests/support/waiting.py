"""Waiting for a state that only shows from outside, such as a file's content."""

import time

# Only a hang may last this long.
PATIENCE_SECONDS = 120


def eventually(condition):
    """The condition's first true result. It must stay true, or a slow machine could miss it."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
