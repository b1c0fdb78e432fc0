"""Reads the data back out of a page."""

import base64
import gzip
import json
import re


def sections_in(page):
    found = re.findall(r'<script type="application/gzip" id="data-([\w-]+)">(.*?)</script>', page)
    return {name: json.loads(gzip.decompress(base64.b64decode(text))) for name, text in found}


def rows_of(sections, name):
    """A table's rows, with names spelled out and the list of `estimated` fields."""
    table = sections[name]
    named = {column["field"] for column in table["columns"] if column["kind"] == "name"}
    rows = []
    for cells in zip(*table["values"].values(), strict=True):
        row = dict(zip(table["values"], cells, strict=True))
        row |= {field: sections["names"][row[field]] for field in named}
        rows.append(row | table["mark_sets"][row["marks"]])
    return rows
