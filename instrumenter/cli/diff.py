"""`wrench diff`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from instrumenter.analysis.query import Query
from instrumenter.cli import report_options as options
from instrumenter.cli.messages import say
from instrumenter.cli.report_output import ReportOutput

_GATE_FAILED = 1


def command(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="A profile, or a folder.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The one to compare with it.")],
    max_increase: Annotated[
        list[str] | None,
        typer.Option(
            metavar="METRIC=N%",
            help="Exit 1 if a row's calls, allocations, bytes, cpu or wall grew by more. "
            "Repeatable; --match narrows it.",
        ),
    ] = None,
    view: Annotated[
        str,
        typer.Option(
            "--view", "-v", metavar="VIEW", help="methods, sites, allocations or allocation-sites."
        ),
    ] = "methods",
    format_name: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="FORMAT",
            help="table, markdown, rst, latex, csv, tsv, json or html.  [default: from the "
            "extension of -o, else table]",
        ),
    ] = None,
    output: options.Output = None,
    show: options.Open = False,
    match: options.Match = None,
    thread: options.Thread = None,
    sort: options.Sort = None,
    reverse: options.Reverse = False,
    limit: options.Limit = None,
    group_by: options.GroupBy = None,
    jvm: options.Jvm = None,
    start: Annotated[str | None, typer.Option("--from", hidden=True)] = None,
    end: Annotated[str | None, typer.Option("--to", hidden=True)] = None,
    metric: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    """Show what grew, shrank, appeared and vanished between two profiles.

    \b
    wrench diff old.wrench new.wrench
    wrench diff old.wrench new.wrench --max-increase calls=10% -o comment.md
    """
    from instrumenter.compare.diff import Comparison
    from instrumenter.compare.gate import judge, parse_limit
    from instrumenter.profile import load
    from instrumenter.reports.diff import render
    from instrumenter.reports.gate import gate_lines, gate_text
    from instrumenter.storage.profile_file import paused_gc

    query = Query(
        match=match,
        thread=thread,
        sort=sort,
        reverse=reverse,
        limit=limit,
        group_by=group_by,
        from_ns=options.moment_ns(start, "--from"),
        to_ns=options.moment_ns(end, "--to"),
        metric=metric,
        jvm=jvm,
    )
    limits = [parse_limit(text) for text in max_increase or ()]
    destination = ReportOutput(format_name, output, show)
    destination.spare(before, after)
    with paused_gc():
        comparison = Comparison(load(before), load(after), query)
        verdicts = judge(comparison, limits)
        gate = gate_lines(comparison, verdicts)
        rendered = render(comparison, view, destination.format, gate, destination.style)
        destination.deliver(rendered.chunks)
    for remark in (*rendered.remarks, *(f"warning: {text}" for text in comparison.warnings())):
        say(remark)
    if gate:
        print(gate_text(gate), file=sys.stderr)
    if any(verdict.excesses for verdict in verdicts):
        raise typer.Exit(_GATE_FAILED)
