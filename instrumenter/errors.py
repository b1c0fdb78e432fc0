"""The one family of errors that wrench raises on purpose."""


class WrenchError(Exception):
    """A mistake in a call, a config or a file. The message names the cause and the fix."""
