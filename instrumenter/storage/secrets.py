"""Masks what looks like a password in a profile that was written without that.

The agent's Secrets.java has the same rules, and one list of cases tests both.
"""

import re
from typing import Any, cast

from instrumenter.model.columns import Table

_KEY = (
    r"(?:(?:password|passwd|passphrase|secret|credential|token[-_.]"
    r"|(?:api|access|private|account|license|encryption|signing|master|auth|app)[-_.]?key)"
    r"[\w.-]{0,80}"
    r"|(?:token|pwd|(?<!by)(?<!com)pass|auth|authorization|\bsig|signature)"
    r"(?:[-_.]?(?:id|\d{1,4}))?)"
)
# The value of an option may hold anything, so it runs up to the next option.
_OPTION = rf"((?<!\S)(?:[\w.-]{{0,200}}?{_KEY}[=:]|-[\w.-]{{0,200}}?{_KEY} (?!-))).+?(?= -|\Z)"
# A setting inside a URL, a list or JSON.
_VALUE = r"""(?:\*{3}(?=[,}])|"[^"]*"|'[^']*'|(?:Bearer |Basic )?[^\s&;]+)"""
_INNER = rf"""({_KEY}(?:=|["']?: ?)){_VALUE}"""
_USER = r"(://(?=[^\s/]{0,200}[:@])|jdbc:oracle:\w{1,9}:)\S{1,2000}(?=@)"
_THREAD_TABLES = ("threads", "watched_threads")


def masked_in_command(text: str) -> str:
    """For one of the JVM's options, or a command line."""
    return _mask(_OPTION, _mask(_INNER, _mask(_USER, text)))


def mask_recording(recording: dict[str, Any]) -> None:
    if recording["command"]:
        recording["command"] = masked_in_command(recording["command"])
    arguments = (recording["jvm"] or {}).get("arguments")
    if isinstance(arguments, list):
        masked = [masked_in_command(each) if isinstance(each, str) else each for each in arguments]
        recording["jvm"] = {**recording["jvm"], "arguments": masked}


def mask_thread_names(name: str, table: Table) -> None:
    """A pool may name its threads after the URL that it connects to."""
    wanted = ("name",) if name in _THREAD_TABLES else ("thread_name", "owner_name")
    for at in (at for at, column in enumerate(table.columns) if column in wanted):
        for row in cast(list[list[Any]], table.rows):
            if isinstance(row[at], str) and ("://" in row[at] or "jdbc:" in row[at]):
                row[at] = _mask(_INNER, _mask(_USER, row[at]))


def _mask(secret: str, text: str) -> str:
    return re.sub(secret, r"\1***", text, flags=re.IGNORECASE | re.DOTALL | re.ASCII)
