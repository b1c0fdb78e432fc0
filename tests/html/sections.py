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


def frames_of(sections, metric, scope="All threads", inverted=False):
    """A flame graph's frames by their paths of short names, such as `main add`."""
    [offered] = [each for each in sections["flames"]["metrics"] if each["id"] == metric]
    [chosen] = [each for each in offered["scopes"] if each["label"] == scope]
    graph = sections[chosen["graphs"][inverted]]
    frames, path = {}, []
    for index, depth in enumerate(graph["depth"]):
        if depth:
            name = sections["names"][graph["name"][index]]
            path[depth - 1 :] = [name.partition("(")[0].rpartition(".")[2]]
        frames[" ".join(path)] = {key: v[index] for key, v in graph.items() if key != "floor"}
    return frames
