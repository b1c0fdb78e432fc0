"""Finds the names that a pattern which matched nothing was probably meant for."""

import heapq
import re
from collections.abc import Iterable

_SHORTLIST = 60
_LEAST_LIKENESS = 0.6
_MOST_PACKAGES = 8


def nearest(pattern: str, names: Iterable[str], limit: int = 3) -> list[str]:
    """Up to `limit` of `names` that resemble the regex's literal text, the best first.

    The pattern is never run, so it may follow Java's rules or be slow to match.
    """
    from difflib import SequenceMatcher

    text = _literal_text(pattern)
    if not text:
        return []
    triples = {text[start : start + 3] for start in range(max(1, len(text) - 2))}

    def rough_distance(name: str) -> tuple[int, int, str]:
        lowered = name.lower()
        return -sum(triple in lowered for triple in triples), len(name), name

    def likeness(name: str) -> float:
        # A pattern often names only a package or a simple name: compare it with runs of as many
        # dotted parts as it has.
        parts, size = name.lower().partition("(")[0].split("."), text.count(".") + 1
        runs = {".".join(parts[start : start + size]) for start in range(len(parts))}
        return max(SequenceMatcher(None, text, run).ratio() for run in runs)

    shortlist = heapq.nsmallest(_SHORTLIST, set(names), key=rough_distance)
    ranked = sorted(((likeness(name), name) for name in shortlist), key=lambda pair: -pair[0])
    return [name for score, name in ranked[:limit] if score >= _LEAST_LIKENESS]


def package_hint(pattern: str, names: Iterable[str]) -> str | None:
    """The right pattern, if this one is just the name of a package that holds some of `names`."""
    package = pattern.replace("\\.", ".").replace("/", ".").rstrip(".")
    is_class = package.rpartition(".")[2][:1].isupper()
    if not is_class and any(name.startswith(f"{package}.") for name in names):
        return f"For all of that package, write '{re.escape(f'{package}.')}.*'."
    return None


def own_packages_hint(patterns: Iterable[str]) -> str | None:
    """Offers the patterns that wrench chooses when it is given none."""
    quoted = [f"'{pattern}'" for pattern in dict.fromkeys(patterns)]
    more = f" and {len(quoted) - _MOST_PACKAGES:,} more" * (len(quoted) > _MOST_PACKAGES)
    listed = ", ".join(quoted[:_MOST_PACKAGES]) + more
    return f"The application's own packages are {listed}." if quoted else None


def _literal_text(pattern: str) -> str:
    text = re.sub(r"\(\?[a-z]*[:)]|\\[A-Za-z][*+?]?|(?<!\\)\.[*+]\??", "", pattern[:300])
    return re.sub(r"[\\^*+?()\[\]{}]|\$$", "", text).replace("/", ".").strip(".").lower()
