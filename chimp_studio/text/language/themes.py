"""Finds each theme a line that must hold it, unless an earlier line has taken it up unasked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.text.singing.scansion import scan
from chimp_studio.text.singing.stress import clash
from chimp_studio.text.stanzas import Request, holds, no_room
from chimp_studio.text.verse import Line, rhyme_groups

_PLACINGS = 4  # of one line's themes, which compete in the beam
# Beside the burden of a pin:
_PART_HINT = 0.5
_LATER = 0.3  # for each line before, in which the theme may come of itself
_WORST = 100.0  # nats; a theme is placed even where its stress must clash


class ThemedLine(NamedTuple):
    """A line to be written, and the ways in which it could hold its `themes` as pins."""

    plain: Line
    themes: tuple[str, ...]
    placings: list[Line]

    def ways(self, before: Sequence[Line]) -> list[Line]:
        return [self.plain] if held(before, self.themes) == {*self.themes} else self.placings


def held(lines: Sequence[Line], themes: Sequence[str]) -> set[str]:
    return {theme for theme in themes if any(holds(line.words, theme) for line in lines)}


def place_themes(
    request: Request, free: Sequence[int], rng: np.random.Generator
) -> tuple[dict[int, ThemedLine], list[str]]:
    """Each line to be written; and what had to give."""
    lines, notes = request.lines, []
    plain = {n: lines[n] if request.close else lines[n].bare for n in free}
    themed = {n: ThemedLine(line, (), [line]) for n, line in plain.items()}
    groups = rhyme_groups(request.controls.rhyme, len(lines))
    rhymed, answering = ({n for group in groups for n in group[first:]} for first in (0, 1))

    def burden(n: int, theme: str) -> tuple[bool, float]:
        """A line that has the theme already keeps it; otherwise a late one with few demands takes it."""
        line = themed[n].placings[0]
        hints = sum(_PART_HINT if kind == "part" else 1 for _, kind, _ in line.hints)
        return not holds(line.words, theme), len(line.pins) + hints + (n in answering) - _LATER * n

    for theme in request.controls.themes if free else ():
        fixed = (themed[n].placings[0].pins if n in themed else line.words for n, line in enumerate(lines))
        if any(holds(words, theme) for words in fixed):
            continue
        for n in sorted(free, key=lambda n: burden(n, theme)):
            line, themes, ways = themed[n]
            if placed := [new for way in ways for new in _placings(way, theme, n in rhymed, rng)]:
                themed[n] = ThemedLine(line, (*themes, theme), placed[:_PLACINGS])
                break
        else:
            if request.rewrite is None:
                raise InputError(no_room(theme))
            notes.append(no_room(theme))
    return themed, notes


def _placings(line: Line, theme: str, rhymed: bool, rng: np.random.Generator) -> list[Line]:
    """The line with a theme pinned in each of the few places that suit its stresses best."""
    sung = scan(theme)
    leans = [lean for word in sung for lean in word.leans]
    taken = {at for pin in line.pins for at in range(pin.start, pin.end)} | {at for at, _, _ in line.hints}
    starts = range(len(line.beats) - len(leans) + (not rhymed))
    costs = {
        start: min(sum(map(clash, leans, line.beats[start:])), _WORST) + rng.random()
        for start in starts
        if taken.isdisjoint(range(start, start + len(leans)))
    }
    best = [start for start in sorted(costs, key=costs.__getitem__) if costs[start] < min(costs.values()) + 1]
    return [line.pinning([word.parts for word in sung], start) for start in best[:_PLACINGS]]
