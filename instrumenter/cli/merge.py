"""`wrench merge`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from instrumenter.cli import report_options as options
from instrumenter.cli.messages import say


def command(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="PROFILE_OR_FOLDER...", help=".wrench or .jfr files, or folders."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The merged profile.")
    ],
    skip_damaged: Annotated[
        bool, typer.Option("--skip-damaged", help="Name damaged files and go on without them.")
    ] = False,
    include: options.Include = None,
    exclude: options.Exclude = None,
) -> None:
    """Join the profiles of many JVMs into one.

    Counts stay exact, estimates stay marked, and every figure remembers its JVM.
    """
    from instrumenter.loading import reader_for
    from instrumenter.model.units import counted
    from instrumenter.profile import Profile
    from instrumenter.reports.pages import report_command
    from instrumenter.reports.summary import render_warnings
    from instrumenter.storage.merging import check_replaceable, merge_files

    progress = _show_progress if sys.stderr.isatty() else None
    reader = reader_for(include, exclude)
    profile = Profile(
        merge_files(
            inputs, skip_damaged=skip_damaged, leave_out=output, progress=progress, read=reader.read
        )
    )
    reader.require_patterns_used()
    check_replaceable(output, inputs, profile.data)
    profile.save(output)
    if warnings := render_warnings(profile):
        print(warnings, file=sys.stderr)
    say(f"Merged {counted(len(profile.jvms), 'JVM')} into {output}.")
    say(f"Next: {report_command(output, '--view', 'jvms')}")


def _show_progress(done: int, total: int) -> None:
    text = f"Reading {done + 1:,} of {total:,}"
    print(text if done + 1 < total else " " * len(text), end="\r", file=sys.stderr, flush=True)
