"""Theme words must appear somewhere in a verse. Each is placed by how likely the model finds it there."""

from collections.abc import Sequence

import numpy as np

from chimp_studio.text.controls import WordControls
from chimp_studio.text.lyrics.weights import substitute_tokens
from chimp_studio.text.lyrics.writer import Writer
from chimp_studio.text.singing.scansion import ScannedWord, scan
from chimp_studio.text.singing.stress import clash
from chimp_studio.text.spelling import plain
from chimp_studio.text.stanzas import holds
from chimp_studio.text.verse import Line, rhyme_groups

_CLASH_WEIGHT, _WORST_CLASH = 2, 15  # a clash is capped, so that a theme that fits nowhere still gets a place
_UNSEEN = 1e-7  # the chance of a theme where the model would never write it


def place_themes(
    writer: Writer, lines: Sequence[Line], free: set[int], controls: WordControls, rng: np.random.Generator
) -> tuple[list[Line], list[str]]:
    """The lines with a pin for each theme that no pin or kept line has; and the themes that found no room."""
    lines, unplaced = list(lines), []
    rhymed = {number for group in rhyme_groups(controls.rhyme, len(lines)) for number in group}
    for theme in controls.themes if free else ():
        if any(
            holds(line.pins if number in free else line.words, theme) for number, line in enumerate(lines)
        ):
            continue
        sung = scan(theme)
        for number in sorted(
            rng.permutation(sorted(free)).tolist(), key=lambda number: len(lines[number].pins)
        ):
            chances = _chances(writer, lines[number], sung, number in rhymed)
            if chances.any():
                start = int(rng.choice(len(chances), p=chances / chances.sum()))
                lines[number] = lines[number].pinning([word.parts for word in sung], start)
                break
        else:
            unplaced.append(theme)
    return lines, unplaced


def _chances(writer: Writer, line: Line, sung: Sequence[ScannedWord], rhymed: bool) -> np.ndarray:
    """The weight of each syllable on which the theme could start. It leaves the rhyme free."""
    leans = [lean for word in sung for lean in word.leans]
    taken = {at for pin in line.pins for at in range(pin.start, pin.end)} | {at for at, _, _ in line.hints}
    chances = np.zeros(len(line.beats))
    process = next(writer.processes(line, False), None)
    tokens = substitute_tokens(writer.library.corpus, plain("".join(sung[-1].parts)), len(sung[-1].parts))
    for start in range(len(line.beats) - len(leans) + (not rhymed)):
        end = start + len(leans)
        if process and taken.isdisjoint(range(start, end)):
            cost = min(sum(map(clash, leans, line.beats[start:end])), _WORST_CLASH)
            chances[start] = np.exp(-_CLASH_WEIGHT * cost) * (
                process.words_ending_at(end - 1) @ tokens + _UNSEEN
            )
    return chances
