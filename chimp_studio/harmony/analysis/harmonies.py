"""Analyses a score, a stretch at a time, so that an edit costs only the stretches that it touches."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from chimp_studio.harmony.analysis.chain import analyst
from chimp_studio.harmony.analysis.features import Moments
from chimp_studio.harmony.analysis.labels import AUGMENTED_SIXTHS, Label, key_label
from chimp_studio.harmony.findings import ChordName
from chimp_studio.harmony.slices import Slices, excerpt
from chimp_studio.harmony.stretches import StretchCache
from chimp_studio.harmony.vocabulary import mask_of
from chimp_studio.music import Key, Score

# In bars. A piece of a chorale's length is analysed whole, and a key is settled within a phrase or two.
_WHOLE, _STRETCH, _MARGIN = 28, 12, 4


class Harmony(NamedTuple):
    """A chord while it lasts. A `pivot` is the same chord in the key that follows."""

    tick: int
    duration: int
    label: Label
    pivot: Label | None = None

    @property
    def end(self) -> int:
        return self.tick + self.duration


_analysed = StretchCache[list[Harmony]](_MARGIN)


def harmonies(score: Score) -> list[Harmony]:
    """The chords wherever two voices or more sound."""
    found: list[Harmony] = []
    size = _WHOLE if len(score.bars) <= _WHOLE else _STRETCH

    def analysed(first: int) -> list[Harmony]:
        bars = score.bars[first : first + size]
        part = replace(excerpt(score, first - _MARGIN, first + size + _MARGIN), figures=())
        return _stretch(part, range(bars[0].start, bars[-1].end))

    for stretch in filter(None, _analysed.results(score, size, analysed)):
        _add(found, stretch[0], score)
        found += stretch[1:]
    return found


def harmony_at(found: Sequence[Harmony], tick: int) -> Harmony | None:
    index = bisect_right(found, tick, key=attrgetter("tick")) - 1
    return found[index] if index >= 0 and tick < found[index].end else None


def harmonies_between(found: Sequence[Harmony], start: int, end: int) -> tuple[Harmony, ...]:
    first = bisect_right(found, start, key=attrgetter("end"))
    return tuple(found[first : bisect_left(found, end, key=attrgetter("tick"))])


@lru_cache(maxsize=256)
def _stretch(score: Score, inside: range) -> list[Harmony]:
    if sum(bool(score.sounding(voice)) for voice in score.choir.indices) < 2:
        return []
    moments, found = Moments(Slices.of(score)), list[Harmony]()
    labels, heard = analyst().labels(moments), (moments.pitches * moments.sounding).T.tolist()
    for tick, end, label, pitches in zip(
        moments.ticks.tolist(), moments.ends.tolist(), labels, heard, strict=True
    ):
        sung = [pitch for pitch in pitches if pitch]
        prolonged = found and found[-1].end == tick and found[-1].label == label
        if tick in inside and (len(sung) > 1 or prolonged):
            _add(found, Harmony(tick, end - tick, _augmented_sixth(label, sung) or label), score)
    return found


def _augmented_sixth(label: Label, pitches: list[int]) -> Label | None:
    root = label.key.tonic_spelling - 4
    sixths = (Label(label.key, root, name) for name in AUGMENTED_SIXTHS)
    on_flat_sixth = (min(pitches) - label.key.tonic) % 12 == 8
    return next((each for each in sixths if each.mask == mask_of(pitches)), None) if on_flat_sixth else None


def _add(found: list[Harmony], harmony: Harmony, score: Score) -> None:
    """Prolong the last chord, or make it the pivot to a new key. Between phrases there is no pivot."""
    last, new = found[-1] if found else None, harmony.label
    if last and last.end == harmony.tick:
        phrases = score.phrases_within(harmony.tick - 1, harmony.tick)
        if not any(phrase.end == harmony.tick for phrase in phrases):
            if (last.pivot or last.label) == new:
                found[-1] = last._replace(duration=last.duration + harmony.duration)
                return
            pivot = last.label.in_key(new.key)
            if last.label.key != new.key and not last.pivot and _belongs(pivot, new.key):
                found[-1] = last._replace(pivot=pivot)
                return _add(found, harmony, score)
    found.append(harmony)


def _belongs(label: Label, key: Key) -> bool:
    raised = (key.tonic + 9, key.tonic + 11) if key.minor else ()
    return not label.mask & ~mask_of((*key.scale, *raised))


def named(found: Sequence[Harmony]) -> list[ChordName]:
    """With each key named where it begins."""
    names, key = [], None
    for harmony, following in zip(found, (*found[1:], None), strict=False):
        names.append(
            ChordName(*harmony[:2], *_names(harmony.label, harmony.pivot, following and following.label, key))
        )
        key = (harmony.pivot or harmony.label).key
    return names


@lru_cache(maxsize=8192)
def _names(label: Label, pivot: Label | None, following: Label | None, key: Key | None) -> tuple[str, ...]:
    new_key = key_label(label.key) if label.key != key else ""
    second = f"{key_label(pivot.key)}: {pivot.numeral(following)}" if pivot else ""
    return label.numeral(following), label.symbol, new_key, second
