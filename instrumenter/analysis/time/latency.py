"""Percentiles of a method's wall time, from its histograms."""

from collections import Counter
from collections.abc import Sequence

from instrumenter.model import Latency

FIELDS = ("p50_ns", "p99_ns", "max_ns")


def bucket_start(bucket: int) -> int:
    return bucket if bucket < 16 else (16 + bucket % 16) << (bucket // 16 - 1)


def latency_figures(histograms: Sequence[Latency]) -> dict[str, int | None]:
    """`p50_ns`, `p99_ns` and `max_ns` over all the calls in `histograms`."""
    calls: Counter[int] = Counter()
    for histogram in histograms:
        for bucket, count in zip(histogram.buckets[::2], histogram.buckets[1::2], strict=True):
            calls[bucket] += count
    timed = calls.total()
    if not timed:
        return dict.fromkeys(FIELDS)
    longest = max(histogram.max_ns for histogram in histograms)
    buckets = sorted(calls.items())

    def percentile(share: int) -> int:
        rank = -(-timed * share // 100)
        passed = 0
        for bucket, count in buckets:
            passed += count
            if rank <= passed and rank < timed:
                return min(longest, (bucket_start(bucket) + bucket_start(bucket + 1)) // 2)
        return longest

    return {"p50_ns": percentile(50), "p99_ns": percentile(99), "max_ns": longest}
