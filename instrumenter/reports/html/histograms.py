"""Each method's call times in bins wide enough to draw."""

from collections import Counter

from instrumenter.analysis.time.latency import bucket_start
from instrumenter.reports.html.catalog import Catalog
from instrumenter.views.selection import Selection


def histograms(catalog: Catalog, methods: Selection) -> dict[int, list[tuple[int, int]]]:
    """For each method, pairs of a bin and its calls. Bin `b` ends at `2 ** b` nanoseconds."""
    found = {}
    for row in methods.kept:
        bins: Counter[int] = Counter()
        for histogram in row.get("histograms", ()):
            for bucket, calls in zip(histogram.buckets[::2], histogram.buckets[1::2], strict=True):
                bins[bucket_start(bucket).bit_length()] += calls
        if bins.total() > 1:
            found[catalog.name(row["method"], row["loader"])] = sorted(bins.items())
    return found
