"""Divides a whole number without losing any of it."""

from collections.abc import Sequence


def share_out(total: int, weights: Sequence[int]) -> list[int]:
    """Whole numbers in proportion to `weights` that add up to `total`, each off by less than 1."""
    whole = sum(weights)
    if not whole:
        return [0] * len(weights)
    shares = []
    reached = given = 0
    for weight in weights:
        reached += weight
        due = (2 * reached * total + whole) // (2 * whole)
        shares.append(due - given)
        given = due
    return shares
