"""`wrench diff`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from instrumenter.analysis.query import Query
from instrumenter.cli import report_options as options
from instrumenter.cli.messages import say
from instrumenter.cli.report_output import ReportOutput
from instrumenter.errors import WrenchError

_GATE_FAILED = 1


def command(
    before: Annotated[
        Path, typer.Argument(metavar="BEFORE", help="A .wrench or .jfr file, or a folder.")
    ],
    after: Annotated[
        Path | None,
        typer.Argument(metavar="[AFTER]", help="The one to compare with it; none for two windows."),
    ] = None,
    before_window: Annotated[
        str | None,
        typer.Option("--before", metavar="FROM..TO", help="A window of BEFORE, such as 10s..20s."),
    ] = None,
    after_window: Annotated[
        str | None,
        typer.Option("--after", metavar="FROM..TO", help="The window to compare with it."),
    ] = None,
    per: Annotated[
        str | None,
        typer.Option(
            metavar="request", help="Compare each route's figures for one request, not totals."
        ),
    ] = None,
    max_increase: Annotated[
        list[str] | None,
        typer.Option(
            metavar="METRIC=N%",
            help="Exit 1 if a row's calls, allocations, bytes, statements, cpu or wall grew by "
            "more, or the bytes that the threads really allocated (allocated). "
            "Repeatable; --match narrows it.",
        ),
    ] = None,
    view: Annotated[
        str | None,
        typer.Option(
            "--view",
            "-v",
            metavar="VIEW",
            help="methods, sites, tree, lines, allocations, allocation-sites, routes, requests, "
            "sql, survivors or thread-starts.  [default: methods; with --per, routes]",
        ),
    ] = None,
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
    route: options.Route = None,
    sort: options.Sort = None,
    reverse: options.Reverse = False,
    limit: options.Limit = None,
    group_by: options.GroupBy = None,
    jvm: options.Jvm = None,
    start: options.From = None,
    end: options.To = None,
    frames: options.Frames = None,
    metric: Annotated[str | None, typer.Option(hidden=True)] = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
) -> None:
    """Show what grew, shrank, appeared and vanished between two profiles.

    \b
    wrench diff old.wrench new.wrench
    wrench diff app.wrench --before 30s..35s --after 40s..45s
    wrench diff old.wrench new.wrench --max-increase calls=10% -o comment.md
    wrench diff old.wrench new.wrench --per request --max-increase statements=0%
    """
    from instrumenter.analysis.intervals import chosen_window
    from instrumenter.analysis.jvm_parts import chosen_jvms
    from instrumenter.compare.diff import Comparison
    from instrumenter.compare.gate import judge, parse_limit
    from instrumenter.compare.per_request import PerRequest
    from instrumenter.compare.request_gate import judge_requests
    from instrumenter.loading import load_each
    from instrumenter.reports.diff import render
    from instrumenter.reports.gate import gate_lines, gate_text
    from instrumenter.reports.request_gate import request_gate_lines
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
        frames=frames and frames.lower(),
        metric=metric,
        jvm=jvm,
        route=route,
    )
    if per is not None and per.lower() != "request":
        raise WrenchError(f"--per takes only the word request, not '{per}'.")
    view = view or ("routes" if per else "methods")
    limits = [parse_limit(text) for text in max_increase or ()]
    destination = ReportOutput(format_name, output, show)
    if after is None and (before_window is None or after_window is None):
        raise WrenchError(
            "diff needs a second profile, or two windows: --before 30s..35s --after 40s..45s."
        )
    windows = (
        options.window_query(before_window, "--before"),
        options.window_query(after_window, "--after"),
    )
    if (start or end) and (before_window or after_window):
        raise WrenchError("--from and --to narrow both sides. Use them or --before and --after.")
    destination.spare(before, after or before)
    with paused_gc():
        sides = load_each([before, after] if after else [before], include=include, exclude=exclude)
        old, new = (chosen_jvms(side, query) for side in (sides[0], sides[-1]))
        comparison = (PerRequest if per else Comparison)(
            chosen_window(old, windows[0]), chosen_window(new, windows[1]), query._replace(jvm=None)
        )
        if isinstance(comparison, PerRequest):
            of_routes = judge_requests(comparison, limits)
            gate = request_gate_lines(comparison, of_routes)
            failed = any(verdict.excesses for verdict in of_routes)
        else:
            verdicts = judge(comparison, limits)
            gate = gate_lines(comparison, verdicts)
            failed = any(verdict.excesses for verdict in verdicts)
        rendered = render(comparison, view, destination.format, gate, destination.style)
        destination.deliver(rendered.chunks)
    for remark in (*rendered.remarks, *(f"warning: {text}" for text in comparison.warnings())):
        say(remark)
    if gate:
        print(gate_text(gate), file=sys.stderr)
    if failed:
        raise typer.Exit(_GATE_FAILED)
