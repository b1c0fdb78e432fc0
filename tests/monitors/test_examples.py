"""Each wrong program in examples/findings is named, and each right one raises nothing."""

import pytest

from benchmarks.programs import INPUTS, workload
from tests.support import QUICK_JIT, ROOT, compile_program, profile

# The lock monitor that each finding needs, and words that its message must hold.
FINDINGS = {
    "deadlock": ("contention", "teller-1 waits in Wrong.transfer for the Wrong$Account"),
    "lock-order": ("trace", "in opposite orders"),
    "split-lock": ("trace", "careful checks and then changes it in Wrong.putIfAbsent"),
    "shared-constant-lock": ("trace", 'the interned string "lock"'),
    "unfair-lock": ("trace", "truck is starved at the Wrong$Buffer"),
    "wasted-wakeups": ("trace", "Wrong$Group.meetSanta"),
    "contention": ("contention", "Wrong.merge"),
    "idle-pool": ("contention", "The tasks of pool-#-thread-# are too small"),
    "gc-pressure": ("contention", "Most was allocated by main"),
}
EXAMPLES = ROOT / "examples" / "findings"


def findings(kind, main):
    config = {"mode": "off", "locks": FINDINGS[kind][0]}
    # G1 sizes its young generation by the clock, so a slow machine would collect more often.
    options = ["-Xms64m", "-Xmx64m", "-XX:+UseSerialGC"] if kind == "gc-pressure" else []
    program = compile_program(EXAMPLES / kind, main)
    return profile(program, config=config, jvm_options=options, verify=False).rows("findings")


def test_every_example_is_tested():
    assert {path.name for path in EXAMPLES.iterdir() if path.is_dir()} == set(FINDINGS)


@pytest.mark.parametrize("kind", FINDINGS)
def test_the_wrong_program_is_named(kind):
    (finding,) = (row for row in findings(kind, "Wrong") if row["kind"] == kind)
    assert FINDINGS[kind][1] in finding["message"]
    assert finding["threads"]
    assert finding["stacks"] or kind == "gc-pressure"


@pytest.mark.parametrize("kind", FINDINGS)
def test_the_right_program_raises_nothing(kind):
    assert findings(kind, "Right") == []


def test_waits_at_more_stacks_than_are_kept_stay_with_their_method():
    config = {"mode": "off", "locks": "trace", "memory": "16MB"}
    run = profile(compile_program(EXAMPLES / "contention", "Wrong"), config=config, verify=False)
    (finding,) = (row for row in run.rows("findings") if row["kind"] == "contention")
    assert "for it, in Wrong.merge, during" in finding["message"]


def assert_traced_unharmed(load, args, kinds, lock, least):
    """It prints the same, has findings of these kinds only, and its locking is counted."""
    config = {"mode": "off", "locks": "trace", "include": list(load.include)}
    run = profile(load.program, args=args, config=config, jvm_options=QUICK_JIT)
    run.assert_same_as_java()
    assert [row["kind"] for row in run.rows("findings")] == kinds
    assert sum(row["acquired"] or 0 for row in run.rows("locks", match=lock)) > least
    assert not [row for row in run.rows("instrumented") if "not traced" in (row["reason"] or "")]


@pytest.mark.parametrize(("split", "kinds"), [("per-pixel", ["idle-pool"]), ("per-band", [])])
def test_clojures_pmap_is_traced_unharmed_and_told_right(split, kinds):
    clojure = workload("clojure")
    assert_traced_unharmed(clojure, [clojure.args[0], split, 300], kinds, "LazySeq", 2000)


def test_rhino_is_traced_unharmed():
    rhino = workload("rhino")
    assert_traced_unharmed(rhino, [rhino.args[0], 1], [], "javascript", 100)


def test_h2_is_traced_unharmed(tmp_path):
    h2, script = workload("h2"), tmp_path / "orders.sql"
    whole = INPUTS / script.name
    script.write_text(whole.read_text().replace("20000", "200"))
    args = [script if word == str(whole) else word for word in h2.args]
    assert_traced_unharmed(h2, args, [], "org.h2", 40)
