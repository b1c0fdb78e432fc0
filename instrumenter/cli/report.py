"""`wrench report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from instrumenter.analysis.query import Query
from instrumenter.cli import report_options as options
from instrumenter.cli.messages import say
from instrumenter.cli.report_output import ReportOutput
from instrumenter.views.view import find_view, view_names


def command(
    path: Annotated[
        Path, typer.Argument(metavar="PROFILE", help="A .wrench or .jfr file, or a folder of them.")
    ],
    view: Annotated[
        str, typer.Option("--view", "-v", metavar="VIEW", help=f"{', '.join(view_names())}.")
    ] = "methods",
    format_name: options.Format = None,
    output: options.Output = None,
    show: options.Open = False,
    match: options.Match = None,
    thread: options.Thread = None,
    route: options.Route = None,
    request: Annotated[
        str | None, typer.Option(metavar="ID", help="Count only the work done for this request.")
    ] = None,
    site: Annotated[
        int | None, typer.Option(metavar="N", help="Show this site's whole stack and threads.")
    ] = None,
    sort: options.Sort = None,
    reverse: options.Reverse = False,
    limit: options.Limit = None,
    group_by: options.GroupBy = None,
    start: options.From = None,
    end: options.To = None,
    frames: options.Frames = None,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="DIR_OR_JAR", help="Show the code in `lines` and HTML. Repeatable."),
    ] = None,
    metric: options.Metric = None,
    jvm: options.Jvm = None,
    by_jvm: Annotated[
        bool, typer.Option("--by-jvm", help="Give each JVM of a merged profile its own rows.")
    ] = False,
    include: options.Include = None,
    exclude: options.Exclude = None,
) -> None:
    """Show a profile as a table, or export it.

    \b
    wrench report app.wrench                            the hottest methods
    wrench report app.wrench -v sites -m Cart.add       who calls one, on which threads
    wrench report app.wrench -v routes                  a service's routes; -v sql: statements
    wrench report app.wrench -o app.html                a page to explore
    """
    from instrumenter.loading import load
    from instrumenter.reports.formats import render
    from instrumenter.reports.summary import flight_remarks, render_warnings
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
        source=tuple(source or ()),
        metric=metric,
        site=site,
        route=route,
        request=request,
        jvm=jvm,
        by_jvm=by_jvm,
    )
    find_view(view)
    destination = ReportOutput(format_name, output, show)
    destination.spare(path)
    with paused_gc():
        profile = load(path, skip_damaged=True, include=include, exclude=exclude)
        rendered = render(profile, view, destination.format, query, destination.style)
        destination.deliver(rendered.chunks)
    for remark in (*rendered.remarks, *flight_remarks(profile)):
        say(remark)
    if warnings := render_warnings(profile):
        print(warnings, file=sys.stderr)
