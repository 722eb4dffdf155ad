"""What changed between two frozen values, so that only that need cross to another process.

Edits share every part that they leave alone, so parts are compared by identity. Only what has moved in time,
after bars were inserted or deleted, is compared by value.
"""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from itertools import compress, count, repeat
from operator import is_not, ne
from typing import Any, NamedTuple, TypeVar

from chimp_studio.music import Bar, Note, PhraseEnd, Syllable
from chimp_studio.music.differences import common_ends

Timed = TypeVar("Timed", bound=tuple)  # a named tuple whose first field is a tick

# A tuple this short is one of voices or verses, whose items are worth comparing one by one.
_FEW = 8
_TIMED = Note, Bar, PhraseEnd, Syllable  # of which a long piece has many


class Whole(NamedTuple):
    value: Any


class Parts(NamedTuple):
    """The changes to a dataclass by field, or to a tuple by index."""

    changes: dict[Any, "Change"]


class Splice(NamedTuple):
    """`items` take the place of a tuple's slice from `first` up to `last`, and the rest move by `shift`."""

    first: int
    last: int
    items: tuple[Any, ...]
    shift: int = 0


Change = Whole | Parts | Splice | None


def difference(old: Any, new: Any) -> Change:
    if old is new:
        return None
    if type(old) is type(new) and is_dataclass(new):
        return _parts((f.name, getattr(old, f.name), getattr(new, f.name)) for f in fields(new))
    if type(old) is not tuple or type(new) is not tuple:
        return Whole(new)
    if len(old) == len(new) <= _FEW:
        return _parts(zip(count(), old, new))
    return _with_shift(old, changed_stretch(old, new))


def changed_stretch(old: tuple[Any, ...], new: tuple[Any, ...]) -> Splice:
    head, tail = common_ends(old, new, is_not)
    return Splice(head, len(old) - tail, new[head : len(new) - tail])


def shifted(items: tuple[Timed, ...], ticks: int) -> tuple[Timed, ...]:
    """The items that much later. It runs no Python for each, since a long piece has thousands."""
    if not (items and ticks):
        return items
    return tuple(map(tuple.__new__, repeat(type(items[0])), _shifted_fields(items, ticks)))


def _shifted_fields(items: tuple[Timed, ...], ticks: int) -> Iterator[tuple[Any, ...]]:
    starts, *others = zip(*items, strict=True)
    return zip(map(ticks.__add__, starts), *others, strict=True)


def _with_shift(old: tuple[Any, ...], stretch: Splice) -> Splice:
    """Leave out the last of the new items, as far as they are the old ones moved in time."""
    first, last, items, _ = stretch
    if last < len(old) or min(last - first, len(items)) <= _FEW or not isinstance(items[-1], _TIMED):
        return stretch
    shift = items[-1][0] - old[-1][0]
    unlike = map(ne, _shifted_fields(old[first:][::-1], shift), reversed(items))
    moved = next(compress(count(), unlike), min(last - first, len(items)))
    return Splice(first, last - moved, items[: len(items) - moved], shift)


def patched(old: Any, change: Change) -> Any:
    """The inverse of `difference`; what did not change is shared with `old`."""
    if change is None:
        return old
    if isinstance(change, Whole):
        return change.value
    if isinstance(change, Splice):
        return old[: change.first] + change.items + shifted(old[change.last :], change.shift)
    if isinstance(old, tuple):
        return tuple(patched(item, change.changes.get(index)) for index, item in enumerate(old))
    return replace(old, **{name: patched(getattr(old, name), part) for name, part in change.changes.items()})


def _parts(triples: Any) -> Parts:
    return Parts({name: difference(old, new) for name, old, new in triples if old is not new})


class Mirrored(NamedTuple):
    kind: str
    change: Change


class Mirror:
    """The last score and project to cross a pipe. Each end has one, and they see the same values in turn."""

    def __init__(self) -> None:
        self._last: dict[str, Any] = {}

    def pack(self, value: Any) -> Any:
        if type(value) is tuple and len(value) <= _FEW:
            return tuple(map(self.pack, value))
        kind = type(value).__name__
        if kind not in ("Score", "Project"):
            return value
        change = difference(self._last.get(kind), value)
        self._last[kind] = value
        return Mirrored(kind, change)

    def unpack(self, value: Any) -> Any:
        if type(value) is tuple and len(value) <= _FEW:
            return tuple(map(self.unpack, value))
        if not isinstance(value, Mirrored):
            return value
        self._last[value.kind] = patched(self._last.get(value.kind), value.change)
        return self._last[value.kind]
