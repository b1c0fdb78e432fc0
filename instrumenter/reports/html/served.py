"""The sections of a page about routes, requests and statements."""

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.findings.requests import brief_statement
from instrumenter.analysis.query import Query, Row
from instrumenter.analysis.routes.kept import find_request
from instrumenter.analysis.routes.parts import request_part, routes_part
from instrumenter.reports.html.catalog import Catalog
from instrumenter.reports.html.tables import Json, finished, packed, view_table
from instrumenter.views.cells import printable
from instrumenter.views.selection import Selection, select

_MOST_ROUTES = 100
_MOST_REQUESTS = 300
_NODES = 40
_LINES = 8


def served_sections(catalog: Catalog, profile: Analysis) -> Json:
    """None of them if there is nothing to show, and then the page has no such tab."""
    routes, sql = (select(profile, view, Query()) for view in ("routes", "sql"))
    sections = {"sql": _statements(catalog, sql)} if sql.kept or routes.kept else {}
    if not routes.kept:
        return sections
    requests = select(profile, "requests", Query())
    table = view_table(catalog, requests, _MOST_REQUESTS)
    return sections | {
        "routes": view_table(catalog, routes),
        "requests": table,
        "route-work": [
            (printable(row["route"]), _work(catalog, routes_part(profile, [row["route"]])))
            for row in routes.kept[:_MOST_ROUTES]
        ],
        "request-work": [
            (number, _work(catalog, request_part(profile, find_request(profile, number))))
            for number in table["values"].get("request", ())
        ],
    }


def _statements(catalog: Catalog, selection: Selection) -> Json:
    """`brief` is for places with room for one line."""
    table = view_table(catalog, selection)
    table["values"]["brief"] = list(map(brief_statement, table["values"].get("statement", ())))
    return table


def _work(catalog: Catalog, part: Analysis) -> Json:
    work = {}
    for view, limit in (("tree", _NODES), ("lines", _LINES)):
        selection = select(part, view, Query(limit=limit))
        work[view] = packed(
            catalog, selection.columns, finished(catalog, selection, selection.kept)
        )
        work[view]["why_empty"] = selection.why_empty or ""
    steps = select(part, "request-timeline", Query()).kept if part.request else []
    return work | {"steps": list(map(_step, steps))}


def _step(step: Row) -> tuple[str, str, int, int, str]:
    label = printable(step["statement"] or step["thread"])
    return step["step"], label, step["after_ns"], step["wall_ns"], brief_statement(label)
