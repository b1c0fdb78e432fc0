"""Seeded profiles of any size, and the cost of a `wrench` command that reads them."""

import multiprocessing
import os
import random
import subprocess
import sys
from collections import Counter, defaultdict
from typing import NamedTuple

from instrumenter import model
from instrumenter.storage import profile_file
from instrumenter.storage.checks import complete_recording
from tests.support import WRENCH, environment

_THREADS = 4
_METHODS = 2000
_LINES = 5


class Cost(NamedTuple):
    cpu_seconds: float
    peak_megabytes: float


def write_profiles(paths, sites, methods=None):
    """One JVM's profile in each path: the same program, with other counts and times."""
    # In a process of its own, since a child's peak memory starts from its parent's.
    arguments = paths, sites, methods or min(_METHODS, max(1, sites // _LINES))
    writer = multiprocessing.get_context("spawn").Process(target=_write, args=arguments)
    writer.start()
    writer.join()
    if writer.exitcode:
        raise SystemExit("could not write the profiles")


def cost_of(*arguments):
    command = [*WRENCH, *map(str, arguments)]
    process = subprocess.Popen(
        command, env=environment(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    messages = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed: {messages.decode()}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def _write(paths, sites, methods):
    with profile_file.paused_gc():
        data = _program(sites, methods)
        for pid, path in enumerate(paths, 1):
            _observe(data, pid)
            profile_file.write(data, path)


def _program(sites, methods):
    chance = random.Random(0)
    data = model.ProfileData()
    data.threads = [model.Thread(0, n, f"worker-{n}") for n in range(_THREADS)]
    for index in range(methods):
        owner, name = f"com.example.p{index % 20}.Class{index // 10}", f"method{index}"
        data.methods.append(model.Method(owner, name, "(Ljava/lang/String;I)V", "app"))
        data.frames += [model.Frame(owner, name, "A.java", line, index) for line in range(_LINES)]
    stacks = {model.Stack(None, 0): None}
    while len(stacks) < sites:  # a random tree, about ln(sites) deep
        stacks[model.Stack(chance.randrange(len(stacks)), chance.randrange(len(data.frames)))] = (
            None
        )
    data.stacks = list(stacks)
    return data


def _observe(data, pid):
    chance = random.Random(pid)
    recording = {"id": str(pid), "host": "host", "pid": pid, "state": "final"}
    data.recordings = [complete_recording(recording | {"config": {"mode": "exact"}})]
    data.sites, sums = [], defaultdict(Counter)
    for index, stack in enumerate(data.stacks):
        key = index % _THREADS, data.frames[stack.frame].method
        calls, wall = chance.randrange(1, 1000), chance.randrange(10**7)
        data.sites.append(model.Site(*key, index, calls, wall, wall // 2, wall, wall // 2, 0, 0))
        sums[key].update(calls=calls, wall=wall, cpu=wall // 2)
    data.tallies = [
        model.Tally(*key, each["calls"], 0, each["calls"], each["wall"], each["cpu"])
        for key, each in sums.items()
    ]
