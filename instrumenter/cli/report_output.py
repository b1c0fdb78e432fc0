"""Delivers what `report` and `diff` render."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from instrumenter.cli.messages import say
from instrumenter.errors import WrenchError


class ReportOutput:
    """Where a report goes, and in which format. Mistakes are refused before any work is done."""

    def __init__(self, format_name: str | None, output: Path | None, show: bool) -> None:
        from instrumenter.reports import formats
        from instrumenter.reports.style import Style

        self._output = None if str(output) == "-" else output
        self._show = show
        self.format = formats.choose_format(format_name, self._output)
        self.style = Style() if self._output else Style.of(sys.stdout)
        if show and format_name is None and self._output is None:
            self.format = "html"
        if show and self.format != "html":
            raise WrenchError("--open shows HTML. Leave out --format, or end -o in .html.")
        if self._output is not None and self._output.suffix == ".wrench":
            raise WrenchError(
                f"-o {output} names a profile, and this writes a report. Use an ending such as "
                ".txt, .md, .json or .html; `wrench merge` writes profiles."
            )
        if self.format not in formats.TABLE_FORMATS and self._output is None:
            is_binary = getattr(formats.exporter(self.format), "BINARY", False)
            if is_binary and sys.stdout.isatty():
                raise WrenchError(f"{self.format} is a binary format. Name a file with -o.")

    def spare(self, *inputs: Path) -> None:
        """Refuses to write over a file that is being read."""
        output = self._output
        if output and output.exists() and any(p.exists() and p.samefile(output) for p in inputs):
            raise WrenchError(f"-o {output} would replace the profile. Name another file.")

    def deliver(self, chunks: Iterable[bytes]) -> None:
        from instrumenter.storage.profile_file import write_atomically

        output = self._output
        if output is None and self._show:
            import tempfile

            output = Path(tempfile.mkdtemp(prefix="wrench-"), "report.html")
        if output is None:
            _to_stdout(chunks)
            return
        write_atomically(output, chunks)
        if self._show:
            import webbrowser

            shown = webbrowser.open(output.resolve().as_uri())
            say(
                f"Wrote {output}." if shown else f"Wrote {output}, but found no browser to show it."
            )


def _to_stdout(chunks: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python would try to flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # `| head` has seen enough
            raise WrenchError(f"Cannot write to standard output: {error.strerror}.") from None
