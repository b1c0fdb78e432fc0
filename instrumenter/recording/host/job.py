"""What wrench asks of the host, and how the host answers.

They share a folder. The host empties and removes it just before it calls `main`, so a folder that
outlives the host means that the application never started, and holds the reason.
"""

import marshal
import os
from typing import NamedTuple

JOB_FILE = "job"
STARTUP_LOG = "stderr"
BAD_PATTERN_FILE = "bad-pattern"


class Job(NamedTuple):
    library: str
    options: list[str]
    class_path: str
    is_jar: bool
    target: str
    arguments: list[str]
    patterns: list[str]
    stack_bytes: int | None
    on_first_thread: bool
    lc_ctype: str | None
    parent_pid: int
    signals_to_unblock: list[int]


def write_job(job: Job, folder: str) -> None:
    with open(os.path.join(folder, JOB_FILE), "wb") as file:
        marshal.dump(tuple(job), file)


def read_job(folder: str) -> Job:
    with open(os.path.join(folder, JOB_FILE), "rb") as file:
        return Job(*marshal.load(file))
