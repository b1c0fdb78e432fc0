"""Tells a wait for work from a wait that holds work up."""

import re

from instrumenter.analysis.core import Analysis
from instrumenter.analysis.frames import JDK_PACKAGES
from instrumenter.analysis.time.figures import SelfTime
from instrumenter.model import HANDED_OFF, NATIVE_CODE, OUTSIDE, Frame, Thread

_FOR_WORK = re.compile(
    r"""java\.util\.concurrent\.(ThreadPoolExecutor\.getTask|ForkJoinPool\.awaitWork)
    | .*Queue\.take | (?!.*SynchronousQueue).*Queue\.poll  # connection pools poll that one
    | java\.lang\.ref\.(ReferenceQueue\.remove | Reference\.waitForReferencePendingList)
    | sun\.nio\.ch\.(SelectorImpl\.lockAndDoSelect|ServerSocketChannelImpl\.accept)
    | java\.net\.ServerSocket\.accept | .*\.(epollWait|epoll_wait|keventWait)
    | .*Thread\w*\.join""",
    re.VERBOSE,
)
_PAUSE = re.compile(
    r"""java\.lang\.(Thread\.sleep|Object\.wait) | java\.util\.concurrent\.TimeUnit\.sleep
    | java\.util\.concurrent\..*\.(await\w*|park\w*)
    | java\.util\.concurrent\.Semaphore\.acquire""",
    re.VERBOSE,
)
_BUSY_PART_OF_AN_IDLE_THREAD = 1000

# How far a stack has got, from its root inwards.
_STARTING, _OUTER_LOOP, _WORKING, _IN_JDK, _PAUSED, _IDLE = range(6)


def idle_ns(profile: Analysis, leaf: SelfTime) -> int:
    """The part of a leaf's wall time in which its thread had nothing to do."""
    if profile.routes is not None:
        return 0  # whatever a request waits for holds it up
    if leaf.marker or leaf.wall_ns == leaf.cpu_ns or (leaf.stack is None and leaf.subject):
        return 0
    state = _IDLE if leaf.stack is None else profile.whole.once(_states)[leaf.stack]
    idle = state == _IDLE or (state == _PAUSED and never_works(profile.data.threads[leaf.thread]))
    return leaf.wall_ns - (leaf.cpu_ns or 0) if idle else 0


def never_works(thread: Thread) -> bool:
    return thread.cpu_ns is not None and (
        thread.cpu_ns * _BUSY_PART_OF_AN_IDLE_THREAD < (thread.wall_ns or 0)
    )


def _states(profile: Analysis) -> list[int]:
    moves = [_moves(frame) for frame in profile.data.frames]
    states: list[int] = []
    for parent, frame in profile.data.stacks:
        states.append(moves[frame][_STARTING if parent is None else states[parent]])
    return states


def _moves(frame: Frame) -> tuple[int, ...]:
    """The state after this frame, for each state before it."""
    name = f"{frame.class_name}.{frame.name}"
    if _FOR_WORK.fullmatch(name) or frame.name == OUTSIDE:
        return (_IDLE,) * 6
    if _PAUSE.fullmatch(name):  # a thread's own `main` or `run` pauses only between its jobs
        return _IDLE, _IDLE, _PAUSED, _IN_JDK, _PAUSED, _IDLE
    if frame.name == HANDED_OFF:
        return (_STARTING,) * 6
    if frame.line == NATIVE_CODE:
        return _STARTING, _OUTER_LOOP, _WORKING, _IN_JDK, _PAUSED, _IDLE
    if frame.class_name.startswith(JDK_PACKAGES):
        runs_a_task = frame.name == "runWorker" or frame.class_name.endswith("VirtualThread")
        return _IN_JDK if runs_a_task else _STARTING, _IN_JDK, _IN_JDK, _IN_JDK, _PAUSED, _IDLE
    first = _OUTER_LOOP if frame.class_name else _WORKING
    return first, _WORKING, _WORKING, _WORKING, _WORKING, _IDLE
