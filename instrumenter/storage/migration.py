"""Brings a version-1 file into today's model. docs/internals/file-format.md has the differences."""

from typing import NamedTuple

from instrumenter.model import WRENCH, Frame, ProfileData, Sample, Stack
from instrumenter.model.columns import Table, typed_rows


class _OldSample(NamedTuple):
    thread: int
    stack: int
    count: int  # type: ignore[assignment]  # hides tuple.count
    wall_ns: int = 0
    cpu_ns: int | None = None
    probe_ns: int = 0


def from_version_1(data: ProfileData, samples: Table | None) -> None:
    """`data` holds every table but the samples, whose columns have changed their meaning."""
    for index, thread in enumerate(data.threads):
        # Other modes kept no sample of the time outside included methods, which this clock has.
        if data.recordings[thread.recording]["config"].get("mode") != "sample":
            data.threads[index] = thread._replace(cpu_ns=None)
    probes: dict[int, int] = {}
    for old in typed_rows("samples", samples, _OldSample) if samples else ():
        wall = max(old.wall_ns, 0)
        cpu = min(max(old.cpu_ns or 0, 0), wall)
        in_probes = min(max(old.probe_ns, 0), cpu)
        own = cpu - in_probes
        data.samples.append(Sample(old.thread, old.stack, old.count, own, own, wall - cpu))
        if in_probes:
            if not probes:
                data.frames.append(Frame("", WRENCH))
            if old.stack not in probes:
                probes[old.stack] = len(data.stacks)
                data.stacks.append(Stack(old.stack, len(data.frames) - 1))
            data.samples.append(Sample(old.thread, probes[old.stack], 0, in_probes, in_probes))
