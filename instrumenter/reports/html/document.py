"""Inlines the styles, the scripts and the data into one page."""

import base64
import gzip
import hashlib
import re
from collections.abc import Iterable, Mapping
from html import escape
from importlib.resources import files
from string import Template

import msgspec

_STYLES = ("theme", "shell", "controls", "cards", "table", "details", "flame", "timeline", "strip")
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)


def document(title: str, entry: str, sections: Mapping[str, object], plain: Iterable[str]) -> str:
    """The page that the script `entry` draws. `plain` is for a reader without JavaScript.

    A section is data for JSON, or the bytes that `packed_section` made of it.
    """
    style = "\n".join(_source(f"styles/{name}.css") for name in _STYLES)
    script = linked(entry)
    return Template(_source("page.html")).substitute(
        title=escape(title),
        plain=escape("\n".join(plain)),
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        sections="\n".join(
            f'<script type="application/gzip" id="data-{name}">{_base64(content)}</script>'
            for name, content in sections.items()
        ),
    )


def linked(entry: str) -> str:
    """One script of a module and all that it imports. Module `a` is the constant `$a`."""
    modules: dict[str, str] = {}
    _link(entry, modules)
    return "\n".join(modules.values())


def packed_section(content: object) -> bytes:
    return gzip.compress(msgspec.json.encode(content), compresslevel=3, mtime=0)


def _source(path: str) -> str:
    return files("instrumenter.reports.html").joinpath(path).read_text(encoding="utf-8")


def _link(name: str, modules: dict[str, str]) -> None:
    """Adds a module after those that it imports, each in a scope of its own."""
    if name in modules:
        return
    source = _source(f"scripts/{name}.js")
    for _, needed in _IMPORT.findall(source):
        _link(needed, modules)
    exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = $\2;", source))
    modules[name] = f"const ${name} = (() => {{\n{body}return {{ {exports} }};\n}})();"


def _base64(content: object) -> str:
    # Base64 has no `<`, so no name from the application can end the element.
    packed = content if isinstance(content, bytes) else packed_section(content)
    return base64.b64encode(packed).decode()


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
