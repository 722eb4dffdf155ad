"""Where two versions of a line differ, so that only that part need be looked at again."""

from collections.abc import Callable, Sequence
from itertools import compress, count
from operator import ne
from typing import Any


def common_ends(
    old: Sequence[Any], new: Sequence[Any], differ: Callable[[Any, Any], bool] = ne
) -> tuple[int, int]:
    """How many items they share at the start, and how many more at the end."""
    shorter = min(len(old), len(new))
    head = next(compress(count(), map(differ, old, new)), shorter)
    tail = next(compress(count(), map(differ, reversed(old), reversed(new))), shorter)
    return head, min(tail, shorter - head)


def changed_ticks(old: Sequence[Sequence[Any]], new: Sequence[Sequence[Any]]) -> tuple[int, int] | None:
    """From the first difference between two sets of lines to the last. Items have a start and a duration."""
    edges = []
    for before, after in zip(old, new, strict=True):
        head, tail = (len(before), 0) if before is after else common_ends(before, after)
        for changed in (before[head : len(before) - tail], after[head : len(after) - tail]):
            edges += [changed[0][0], changed[-1][0] + changed[-1][1]] if changed else []
    return (min(edges), max(edges)) if edges else None
