"""A finding, and the words that findings share."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import JDK_PACKAGES, is_plumbing, source_files
from instrumenter.analysis.names import split_name
from instrumenter.model import Frame, class_name
from instrumenter.model.monitors import LockEvidence

_NAMES_SHOWN = 3


class Finding(NamedTuple):
    kind: str
    evidence: str
    cure: str
    threads: list[str]
    stacks: list[int | None]
    subject: Hashable  # findings of a kind with the same subject are one
    headline: str = ""  # one short sentence for the first screen, if the evidence is longer
    percent: float | None = None  # the share that it costs; a fault, such as a deadlock, has none
    follow: tuple[str, ...] = ()  # the arguments of the `wrench report` that tells more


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
    frames = (profile.data.frames[index] for index in profile.data.frames_of(stack))
    frame = next((each for each in frames if each.class_name), None)
    return frame_place(profile, frame) if frame else "an unknown place"


def frame_place(profile: Analysis, frame: Frame) -> str:
    line = file_and_line(frame)
    return short(profile, f"{frame.class_name}.{frame.name}()") + (f" ({line})" if line else "")


def file_and_line(frame: Frame) -> str:
    return f"{frame.file}:{frame.line}" if frame.file and frame.line >= 0 else ""


def own_frames(profile: Analysis, stack: int | None) -> list[Frame]:
    """A stack's included frames, innermost first; if it has none, those outside the JDK."""
    frames = (profile.data.frames[index] for index in profile.data.frames_of(stack))
    written = [each for each in frames if each.class_name and not is_plumbing(each.class_name)]
    own = [each for each in written if each.method is not None] or [
        each for each in written if not each.class_name.startswith(JDK_PACKAGES)
    ]
    files = profile.whole.once(source_files)
    return [each._replace(file=each.file or files.get(each.class_name)) for each in own]
