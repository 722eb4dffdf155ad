"""Learns the tunes of the built-in styles together, or adapts one style's own layers to some pieces."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from chimp_studio.corpus.bach import tune_families
from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.studio.melody import contour, form, pitches, rhythm
from chimp_studio.models.studio.melody.descent import Schedule, fit, randomise
from chimp_studio.models.studio.melody.network import Cases, count_prior
from chimp_studio.models.studio.melody.stanza import TuneStanza, lines_of
from chimp_studio.models.studio.melody.weights import (
    DESIGNS,
    MELODY_LAYERS,
    SHARED_LAYERS,
    shipped,
)
from chimp_studio.models.studio.weights import Weights
from chimp_studio.music import Line, Score

Layers = dict[str, Weights]

# Longer schedules fit the held-out tunes no better.
SCHEDULES = {
    "form": Schedule(400, 0.01, 2.5, 0.2),
    "rhythm": Schedule(2500, 0.006, 1.0, 0.25),
    "pitch": Schedule(5000, 0.004, 1.0, 0.5),
}
_ADAPTING = Schedule(40, 0.03)
_BASE_TUNES = 20  # in adapting, the base style counts for so many tunes
_MOST_LINES, _MOST_TUNES = 24, 200  # read of a piece, and in adapting; more would only take longer


class Tune(NamedTuple):
    """A tune that was set n times has a `share` of 1/n."""

    stanza: TuneStanza
    notes: Line
    share: float

    def cases(self, network: str) -> list[Cases]:
        if network == "pitch":
            return [pitches.cases(self.stanza, self.notes)]
        onsets = [note.start for note in self.notes]
        return list(form.cases(self.stanza) if network == "form" else rhythm.cases(self.stanza, onsets))


def tune_of(score: Score, share: float) -> Tune:
    """Of a score with its keys and phrases found. A rest is counted to the note before it."""
    sung = score.sounding(score.tune)
    ends = [*(note.start for note in sung[1:]), sung[-1].end]
    notes = tuple(note._replace(duration=end - note.start) for note, end in zip(sung, ends, strict=True))
    lines, start = [], sung[0].start
    for line in lines_of(score, start, sung[-1].end)[:_MOST_LINES]:
        if own := [note for note in notes if start <= note.start <= line.close]:
            lines.append(line._replace(start=start, close=own[-1].start, end=own[-1].end))
            start = own[-1].end
    stanza = TuneStanza(score, lines)
    form.find_echoes(stanza, notes)
    return Tune(stanza, tuple(note for note in notes if note.start < start), share)


def tunes_of(scores: Mapping[str, Score]) -> Iterator[Tune]:
    families = tune_families(dict(scores))
    settings = Counter(families.values())
    return (
        tune_of(score, 1 / settings[families[name]])
        for name, score in scores.items()
        if score.sounding(score.tune)
    )


def all_cases(network: str, sets: list[list[Tune]]) -> tuple[Cases, Array, Array] | None:
    """The cases of all the tunes, with the number of each one's set, and its share."""
    found = [
        (cases, number, tune.share)
        for number, tunes in enumerate(sets)
        for tune in tunes
        for cases in tune.cases(network)
    ]
    if not found:
        return None
    cases, numbers, shares = zip(*found, strict=True)
    sizes = [len(each.chosen) for each in cases]
    return (
        Cases(*map(np.concatenate, zip(*cases, strict=True))),
        np.repeat(numbers, sizes),
        np.repeat(shares, sizes),
    )


def _count_habits(habits: Weights, tunes: list[Tune], prior: float) -> None:
    """The present shares weigh as much as `prior` tunes."""
    habits.vector *= prior
    for stanza, notes, share in tunes:
        sung = [note.pitch for note in notes]
        pace = rhythm.pace_of(stanza, [note.start for note in notes])
        contour.count_habits(habits, stanza, pitches.Compass(min(sung), max(sung)), pace, share)
    habits.vector /= prior + sum(tune.share for tune in tunes)


def train_tunes(sets: Mapping[str, Mapping[str, Score]]) -> tuple[Layers, dict[str, Layers]]:
    """From nothing: the shared layers, and those of each style."""
    tunes = [list(tunes_of(scores)) for scores in sets.values()]
    shared = {name: Weights(shapes) for name, shapes in SHARED_LAYERS.items()}
    styles = [{name: Weights(shapes) for name, shapes in MELODY_LAYERS.items()} for _ in sets]
    for name, design in DESIGNS.items():
        if found := all_cases(name, tunes):
            randomise(shared[name])
            prior = shared["prior"].tables[name]
            prior[:] = count_prior(found[0], found[2], design.cells)
            fit(shared[name], prior, [style[name] for style in styles], *found, SCHEDULES[name])
    for style, own in zip(styles, tunes, strict=True):
        _count_habits(style["contour"], own, 0)
    return shared, dict(zip(sets, styles, strict=True))


def adapt_tunes(layers: Layers, scores: Mapping[str, Score]) -> None:
    """Move a style's own layers, in place; the less, the fewer the tunes."""
    tunes = list(tunes_of(dict(list(scores.items())[:: 1 + len(scores) // _MOST_TUNES])))
    count = sum(tune.share for tune in tunes)
    schedule = _ADAPTING._replace(rate=_ADAPTING.rate * count / (count + _BASE_TUNES))
    for name in DESIGNS:
        if found := all_cases(name, [tunes]):
            fit(
                shipped()[name],
                shipped()["prior"].tables[name],
                [layers[name]],
                *found,
                schedule,
                frozen=True,
            )
    _count_habits(layers["contour"], tunes, _BASE_TUNES)
