"""A finding, and the words that findings share."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.names import split_name
from instrumenter.model import class_name
from instrumenter.model.monitors import LockEvidence

_NAMES_SHOWN = 3


class Finding(NamedTuple):
    kind: str
    evidence: str
    cure: str
    threads: list[str]
    stacks: list[int | None]
    subject: Hashable  # findings of a kind with the same subject are one


def evidence_of(profile: Analysis, act: str) -> list[LockEvidence]:
    return [row for row in profile.table("lock_evidence", LockEvidence) if row.act == act]


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def listed(names: Iterable[str]) -> str:
    """`a`, `a and b`, `a, b, c and 2 more`."""
    words = distinct(names)
    if len(words) > _NAMES_SHOWN + 1:
        words[_NAMES_SHOWN:] = [f"{len(words) - _NAMES_SHOWN:,} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def short(profile: Analysis, name: str) -> str:
    """A class or method without its package and parameters."""
    owner, member, _ = split_name(class_name(name))
    simple = f"{owner}.{member}()" if member else owner
    package = owner.rpartition(".")[0]
    return profile.names.readable(simple).removeprefix(f"{package}.").removesuffix("()")


def place(profile: Analysis, stack: int | None) -> str:
    """`Bank.transfer (Bank.java:41)`, for a stack's innermost frame."""
    for index in profile.data.frames_of(stack):
        frame = profile.data.frames[index]
        if frame.class_name:
            line = f" ({frame.file}:{frame.line})" if frame.file and frame.line >= 0 else ""
            return short(profile, f"{frame.class_name}.{frame.name}()") + line
    return "an unknown place"
