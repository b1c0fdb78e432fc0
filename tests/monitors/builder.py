"""The monitors' tables, built by hand."""

from instrumenter.model import monitors as rows
from instrumenter.model.columns import Table
from instrumenter.profile import Profile
from tests.views.builder import MS, Builder

TABLES = {
    rows.WatchedThread: "watched_threads",
    rows.ThreadInterval: "thread_intervals",
    rows.StateSpan: "thread_states",
    rows.LockWatch: "lock_watch",
    rows.Block: "blocks",
    rows.LockWait: "lock_waits",
    rows.LockUse: "lock_uses",
    rows.LockEvidence: "lock_evidence",
    rows.GcInterval: "gc",
}


def add(builder, *new_rows):
    for row in new_rows:
        builder.data.other.setdefault(TABLES[type(row)], Table.of(type(row), [])).rows.append(row)


def add_thread(builder, key, name, states, **more):
    """`states` has a letter for each 100 ms: r is running, b blocked and w waiting."""
    totals = dict.fromkeys(rows.METERS, 0)
    for index, letter in enumerate(states):
        span = index * 100 * MS, (index + 1) * 100 * MS
        running, blocked, waiting = (100 * MS * (letter == each) for each in "rbw")
        meters = running, int(letter == "b"), blocked, int(letter == "w"), waiting, running // 100
        add(builder, rows.StateSpan(0, key, *span, running, blocked, waiting))
        add(builder, rows.ThreadInterval(0, key, *span, *meters))
        totals = {name: totals[name] + each for name, each in zip(totals, meters, strict=True)}
    state = {"r": "RUNNABLE", "b": "BLOCKED", "w": "WAITING"}[states[-1]]
    ended = {"state": "TERMINATED", "ended_ns": len(states) * 100 * MS} if len(states) < 10 else {}
    add(builder, rows.WatchedThread(0, key, key, name, **{"state": state} | totals | ended | more))


def stuck_bank(builder=None):
    """One second in which two tellers deadlock, an auditor waits once, and the heap churns."""
    builder = builder or Builder()
    add_thread(builder, 1, "main", "rrwwwwwwww")
    add_thread(builder, 2, "teller-1", "rrrrbbbbbb")
    add_thread(builder, 3, "teller-2", "wrrrbbbbbb")
    add_thread(builder, 4, "auditor", "rbbr")
    add_thread(builder, 5, "wrench-monitor", "wwwwwwwwww", own=True)
    transfer = builder.stack("-java.lang.Thread.run:1 bank.Teller.run:9 bank.Bank.transfer:41")
    audit = builder.stack("-java.lang.Thread.run:1 bank.Bank.audit:60")
    account = "monitor", "bank.Account"
    hung = {"ongoing": True, "deadlock": 1}
    add(
        builder,
        rows.LockWatch(0, 10 * MS),
        rows.Block(
            0, 400 * MS, 600 * MS, 2, "teller-1", *account, 71, 3, "teller-2", transfer, **hung
        ),
        rows.Block(
            0, 400 * MS, 600 * MS, 3, "teller-2", *account, 72, 2, "teller-1", transfer, **hung
        ),
        rows.Block(0, 100 * MS, 200 * MS, 4, "auditor", *account, 72, 2, "teller-1", audit, True),
        rows.Block(0, 50 * MS, MS, 1, "main", *account, 9, 5, "wrench-monitor", audit, own=True),
        rows.LockWait(0, "teller-1", *account, 71, transfer, 400 * MS, 1000 * MS, 1, 600 * MS),
        rows.LockWait(0, "teller-2", *account, 72, transfer, 400 * MS, 1000 * MS, 1, 600 * MS),
        rows.LockWait(
            0, "auditor", *account, 72, audit, 100 * MS, 300 * MS, 1, 190 * MS, 1, 200 * MS
        ),
    )
    for index, pauses in enumerate((2, 10, 4, 0)):
        span = index * 250 * MS, (index + 1) * 250 * MS
        longest = 3 * MS if pauses else None
        heap = (index + 1) * 10_000_000
        add(
            builder,
            rows.GcInterval(
                0, "ZGC Pauses", False, *span, pauses, pauses * 2 * MS, longest, longest, heap
            ),
            rows.GcInterval(
                0, "ZGC Cycles", True, *span, pauses // 2, pauses * 20 * MS, None, None, heap
            ),
        )
    return Profile(builder.data, None)


def faults(profile):
    """The findings but for hot lines, which any timed program may have."""
    return [row for row in profile.rows("findings") if row["kind"] != "hot-line"]
