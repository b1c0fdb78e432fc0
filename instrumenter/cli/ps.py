"""`wrench ps`."""

import json
import sys
from typing import Annotated

import typer

from instrumenter.analysis.query import unknown_choice
from instrumenter.recording.attach.processes import running_jvms
from instrumenter.reports.style import Style, pad, text_width
from instrumenter.views.cells import printable

_FORMATS = ("table", "json")
_HEADINGS = ("pid", "user", "version", "main")


def command(
    format_name: Annotated[
        str, typer.Option("--format", "-f", metavar="FORMAT", help="table or json.")
    ] = "table",
) -> None:
    """List the JVMs on this machine. It sends them nothing."""
    if format_name not in _FORMATS:
        raise unknown_choice("format", format_name, _FORMATS)
    jvms = running_jvms()
    if format_name == "json":
        rows = [
            {"pid": jvm.pid, "main": jvm.main, "version": jvm.version, "user": jvm.user}
            | {"arguments": jvm.command[1:]}
            for jvm in jvms
        ]
        print(json.dumps(rows, indent=2))
    elif jvms:
        cells = [(str(j.pid), j.user or "-", j.version or "-", " ".join(j.command)) for j in jvms]
        print(*_table([tuple(map(printable, row)) for row in cells]), sep="\n")
    else:
        print("No JVM is running. `wrench run` starts and profiles one.", file=sys.stderr)


def _table(rows: list[tuple[str, ...]]) -> list[str]:
    style = Style.of(sys.stdout)
    widths = [max(map(text_width, column)) for column in zip(_HEADINGS, *rows, strict=True)]
    lines = []
    for pid, user, version, main in (_HEADINGS, *rows):
        start = f"{pad(pid, widths[0], right=True)}  {pad(user, widths[1])}  "
        start += f"{pad(version, widths[2])}  "
        lines.append(style.spell(start + main)[: style.width])
    return [style.bold(lines[0]), *lines[1:]]
