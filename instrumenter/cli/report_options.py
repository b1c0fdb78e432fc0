"""The options that `report` and `diff` share."""

from pathlib import Path
from typing import Annotated

import typer

from instrumenter.analysis.query import Query
from instrumenter.errors import WrenchError

_NS_PER_MS = 1_000_000

Format = Annotated[
    str | None,
    typer.Option(
        "--format",
        "-f",
        metavar="FORMAT",
        help="table, markdown, rst, latex, csv, tsv or json; or, of the whole profile, html, "
        "collapsed, speedscope, pprof or perfetto. [default: from the extension of -o, else table]",
    ),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
]
Match = Annotated[
    str | None,
    typer.Option("--match", "-m", metavar="REGEX", help="Keep rows whose name holds a match."),
]
Thread = Annotated[
    str | None,
    typer.Option("--thread", "-t", metavar="REGEX", help="Count only threads with such a name."),
]
Route = Annotated[
    str | None,
    typer.Option("--route", metavar="REGEX", help="Count only the work done for such routes."),
]
Sort = Annotated[
    str | None,
    typer.Option("--sort", "-s", metavar="FIELD", help="Order by any field of the JSON rows."),
]
Reverse = Annotated[bool, typer.Option("--reverse", help="Turn the order round.")]
Limit = Annotated[
    int | None,
    typer.Option(
        "--limit",
        "-n",
        metavar="N",
        help="Keep N rows; 0 is all. [default: 20 in tables, else all]",
    ),
]
GroupBy = Annotated[
    str | None, typer.Option("--group-by", metavar="class|package", help="Total the rows.")
]
From = Annotated[
    str | None,
    typer.Option("--from", metavar="TIME", help="Start at this moment, such as 40s."),
]
To = Annotated[str | None, typer.Option("--to", metavar="TIME", help="End at this moment.")]
Frames = Annotated[
    str | None,
    typer.Option(
        "--frames",
        metavar="included|all|folded",
        help="Show library and native frames too, or the first library call below each included "
        "method.",
    ),
]
Metric = Annotated[
    str | None,
    typer.Option(
        "--metric",
        metavar="METRIC",
        help="What an export of stacks weighs: cpu, wall, calls, allocations or bytes.",
    ),
]
Jvm = Annotated[
    str | None,
    typer.Option(
        "--jvm", metavar="REGEX", help="Keep the JVMs whose host:pid or command holds a match."
    ),
]
Include = Annotated[
    list[str] | None,
    typer.Option(
        "--include",
        metavar="REGEX",
        help="The classes of a flight recording that are yours; repeatable. "
        "[default: the application's own packages]",
    ),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option("--exclude", metavar="REGEX", help="Classes to leave out of those; repeatable."),
]
Open = Annotated[bool, typer.Option("--open", help="Write HTML and show it in a browser.")]


def moment_ns(text: str | None, option: str) -> int | None:
    if text is None:
        return None
    from instrumenter.config.units import parse_duration

    try:
        return parse_duration(text) * _NS_PER_MS
    except ValueError as error:
        raise WrenchError(f"{option}: {error}") from None


def window_query(text: str | None, option: str) -> Query:
    """`10s..20s`, or either end alone."""
    if text is None:
        return Query()
    start, dots, end = text.partition("..")
    if not dots:
        raise WrenchError(f"{option} takes a window such as 10s..20s or 20s.., not '{text}'.")
    return Query(from_ns=moment_ns(start or None, option), to_ns=moment_ns(end or None, option))
