"""The one family of errors that wrench raises on purpose."""


class WrenchError(Exception):
    """A mistake in a call, a config or a file. The message names the cause and the fix."""


class ApplicationFailed(WrenchError):
    """The application that `instrumenter.run(check=True)` profiled exited with an error."""

    def __init__(self, message: str, exit_code: int) -> None:
        super().__init__(message)
        self.exit_code = exit_code
