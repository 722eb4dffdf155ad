"""What Bach does: the chord on every beat of his chorales, as this program analyses them."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from chimp_studio.corpus.bach import bach, bach_chorale, bach_texts
from chimp_studio.files import resource
from chimp_studio.harmony.analysis.chain import FORMS, codes_of
from chimp_studio.harmony.analysis.harmonies import Harmony, harmonies, harmony_at
from chimp_studio.harmony.analysis.labels import INVERSIONS, QUALITIES, Label
from chimp_studio.harmony.findings import Precedent
from chimp_studio.harmony.sonorities import Array
from chimp_studio.music import REST, Key, Score, within

INDEX_FILE = "analysis/chorales.npz"
NONE = 12 * FORMS  # the code of the edge of a phrase
_PRIOR_WEIGHT = 5  # cases that are lent to every count, in proportion to how common each chord is


class Beat(NamedTuple):
    """A beat on which a voice strikes, up to the next such. Its neighbours are read in its key."""

    start: int
    end: int
    label: Label
    before: Label | None = None
    after: Label | None = None


class Usage(NamedTuple):
    """A row for each of Bach's beats in one mode. Chords are codes, and `top` is the tune's degree."""

    piece: Array
    start: Array
    end: Array
    before: Array
    chord: Array
    after: Array
    top: Array


def beats(score: Score, found: Sequence[Harmony], start: int, end: int) -> list[Beat]:
    """Those of the bars between two ticks."""
    bars = [bar for bar in score.bars if bar.start < end and start < bar.end]
    onsets = {note.start for line in score.voices for note in within(line, bars[0].start, bars[-1].end)}
    ticks = [tick for bar in bars for tick in bar.grid(bar.meter.beat_ticks) if tick in onsets]
    labels = [harmony.label if (harmony := harmony_at(found, tick)) else None for tick in ticks]
    breaths = {phrase.end for phrase in score.phrases}
    listed = []
    for at, (tick, after, label) in enumerate(zip(ticks, [*ticks[1:], bars[-1].end], labels, strict=False)):
        if label:
            near = (
                labels[at - 1] if at and tick not in breaths else None,
                None if after in breaths else [*labels[at + 1 : at + 2], None][0],
            )
            listed.append(Beat(tick, after, label, *(each and each.in_key(label.key) for each in near)))
    return listed


def tune_note(score: Score, voice: int, beat: Beat) -> int | None:
    """The pitch that the chord has to fit, which an accented ornament may put off."""
    pitches = [note.pitch for note in within(score.voices[voice], beat.start, beat.end) if note.pitch != REST]
    return next(iter((*filter(beat.label.holds, pitches), *pitches)), None)


def code_of(label: Label | None) -> int:
    """The same in every key."""
    return label.degree * FORMS + codes_of(label)[1] % FORMS if label else NONE


def label_of(code: int, key: Key) -> Label:
    quality, inversion = divmod(code % FORMS, INVERSIONS)
    return Label.on(key, (key.tonic + code // FORMS) % 12, QUALITIES[quality], inversion)


def index() -> dict[str, Array]:
    rows: dict[str, list[tuple[int, ...]]] = {"major": [], "minor": []}
    for piece, score in enumerate(bach().values()):
        for beat in beats(score, harmonies(score), 0, score.length):
            top = ((tune_note(score, 0, beat) or 0) - beat.label.key.tonic) % 12
            chords = map(code_of, (beat.before, beat.label, beat.after))
            rows[beat.label.key.mode].append((piece, beat.start, beat.end, *chords, top))
    return {mode: np.array(each, np.int16).T.copy() for mode, each in rows.items()}


@cache
def usage(mode: str) -> Usage:
    with np.load(resource(INDEX_FILE)) as file:
        return Usage(*file[mode].astype(int))


@cache
def successions(mode: str) -> Array:
    """Code x code: the probability that the second follows the first."""
    rows, counts = usage(mode), np.zeros((NONE + 1, NONE + 1))
    np.add.at(counts, (rows.chord, rows.after), 1)
    counts[NONE] = np.bincount(rows.chord[rows.before == NONE], minlength=NONE + 1)
    common = counts.sum(axis=0) + 1
    counts += _PRIOR_WEIGHT * common / common.sum()
    return counts / counts.sum(axis=1, keepdims=True)


def precedents(beat: Beat, top: int | None, most: int) -> Iterator[Precedent]:
    """In different chorales, the likest first. Each shares the chord and at least one of its neighbours."""
    rows, names, seen = usage(beat.label.key.mode), list(bach_texts()), set()
    before, after = rows.before == code_of(beat.before), rows.after == code_of(beat.after)
    likeness = (2 * before + 2 * after + (rows.top == top)) * (rows.chord == code_of(beat.label))
    for at in np.argsort(-likeness, kind="stable")[: np.count_nonzero(likeness > 1)].tolist():
        score = bach_chorale(name := names[rows.piece[at]])
        if score.title not in seen:
            seen.add(score.title)
            codes = (int(column[at]) for column in (rows.before, rows.chord, rows.after))
            numerals = "–".join(label_of(code, beat.label.key).numeral() for code in codes if code != NONE)
            place = f"BWV {name.removeprefix('bwv')}, {score.where(int(rows.start[at]))}"
            yield Precedent(
                name, int(rows.start[at]), int(rows.end[at]), f"{numerals} in “{score.title}”, {place}"
            )
            if len(seen) == most:
                return
