"""Reading a YAML config with the line of every value.

Values stay text, so YAML's own guesses (`off` is false, `010` is 8) never apply.
"""

import re

import yaml

from instrumenter.config.entries import Entry, Text
from instrumenter.errors import WrenchError

LARGEST_BYTES = 256 * 1024
DEEPEST_NESTING = 8
_QUOTE_FIX = r"Put the pattern in single quotes, as in 'com\.example\..*'."
_SHAPE_FIX = "Write each setting as `key: value`, with a space after the colon."


def read_entries(path: str) -> list[Entry]:
    text = _decode(_read_bytes(path), path)
    try:
        _check_nesting(text, path)
        documents = [node for node in yaml.compose_all(text, yaml.SafeLoader) if not _is_null(node)]
    except yaml.MarkedYAMLError as error:
        raise WrenchError(_explain(error, text, path)) from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise WrenchError(f"{path} is not YAML text. `wrench init` writes a config.") from None
    if not documents:
        return []
    if len(documents) > 1:
        raise WrenchError(f"{_place(path, documents[1])}: a second document starts. Remove `---`.")
    if not isinstance(documents[0], yaml.MappingNode):
        raise WrenchError(f"{_place(path, documents[0])}: this is no setting. {_SHAPE_FIX}")
    return [Entry(_text(key, path), _value(value, path)) for key, value in documents[0].value]


def _read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            content = file.read(LARGEST_BYTES + 1)
    except OSError as error:
        raise WrenchError(
            f"cannot read the config {path}: {error.strerror}. "
            "Check the path, or let `wrench init` write one."
        ) from None
    if len(content) > LARGEST_BYTES:
        raise WrenchError(
            f"{path} is larger than {LARGEST_BYTES // 1024} KB, the limit for a config. "
            "Check the path, or join patterns with `|`."
        )
    return content


def _decode(content: bytes, path: str) -> str:
    content = content.rstrip(b"\x1a")  # DOS's end of file
    try:
        text = content.decode(yaml.reader.Reader(content).encoding or "utf-8")
    except (yaml.reader.ReaderError, UnicodeDecodeError):
        raise WrenchError(
            f"{path} is not YAML text in UTF-8, nor in UTF-16 with a byte order mark. "
            "Save the file as UTF-8, or let `wrench init` write a config."
        ) from None
    text = text.removeprefix("\N{BYTE ORDER MARK}")
    text = re.sub(r"(?m)^```\w*", "", text)  # the fence of a config copied from a page
    return text.replace("\N{NO-BREAK SPACE}", " ").expandtabs(2)


def _check_nesting(text: str, path: str) -> None:
    depth = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST_NESTING:
            raise WrenchError(
                f"{path} nests deeper than {DEEPEST_NESTING} levels, the limit for a config. "
                "A setting is one value or a flat list."
            )


def _explain(error: yaml.MarkedYAMLError, text: str, path: str) -> str:
    context, problem = error.context or "", error.problem or ""
    opened = any(word in context for word in ("quoted", "flow", "simple key"))
    mark = (error.context_mark if opened else None) or error.problem_mark
    number = mark.line if mark else 0
    line = "".join(text.splitlines()[number : number + 1]).strip()[:100]
    if "double-quoted" in context and "escape" in problem:
        cause, fix = "in double quotes, YAML reads a backslash as an escape", _QUOTE_FIX
    elif "quoted" in context:
        cause, fix = "a quote is never closed", "Close it."
    elif any(symbol in line for symbol in "*[{\\") and "'" not in line:
        cause, fix = f"YAML cannot read this ({problem})", _QUOTE_FIX
    else:
        cause, fix = f"YAML cannot read this ({problem})", f"Check the indentation. {_SHAPE_FIX}"
    shown = line if line.isprintable() else repr(line)
    return f"{path}, line {number + 1}: {cause}:\n    {shown}\n{fix}"


def _value(node: yaml.Node, path: str) -> Text | list[Text] | None:
    if isinstance(node, yaml.SequenceNode):
        return [_text(item, path) for item in node.value if not _is_null(item)]
    return None if _is_null(node) or node.value == "" else _text(node, path)


def _text(node: yaml.Node, path: str) -> Text:
    place = _place(path, node)
    if not isinstance(node, yaml.ScalarNode):
        raise WrenchError(
            f"{place}: settings do not nest. Check the indentation, and put a value that holds "
            "`: ` or brackets in single quotes."
        )
    if node.style == '"' and not node.value.isprintable():
        raise WrenchError(
            f"{place}: in double quotes, YAML reads a backslash as an escape. {_QUOTE_FIX}"
        )
    return Text(node.value, place)


def _is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.tag == "tag:yaml.org,2002:null"


def _place(path: str, node: yaml.Node) -> str:
    return f"{path}, line {node.start_mark.line + 1}"
