"""Writes the tune of a region: its form, its rhythm, its compass and high point, and then its pitches."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.controls import Controls, Link
from chimp_studio.models.costs import Costs
from chimp_studio.models.protocol import Requests
from chimp_studio.models.studio.layout import layout_of
from chimp_studio.models.studio.melody import contour, form
from chimp_studio.models.studio.melody.chain import draw_pitches
from chimp_studio.models.studio.melody.pitch_scores import PitchScores
from chimp_studio.models.studio.melody.pitches import Compass
from chimp_studio.models.studio.melody.rhythm import pace_of
from chimp_studio.models.studio.melody.settings import UNWRITTEN, TuneSettings
from chimp_studio.models.studio.melody.stanza import (
    ANSWER,
    RHYME,
    SAME,
    SEQUENCE,
    Echo,
    TuneStanza,
    lines_of,
)
from chimp_studio.models.studio.melody.timing import Timing
from chimp_studio.models.studio.melody.weights import Melody
from chimp_studio.models.studio.weights import FORBIDDEN
from chimp_studio.music import QUARTER, REST, Line, Region, Score, within
from chimp_studio.music.note import gaps, index_range

_CONTEXT = 64 * QUARTER  # read on either side of the region
_NEW_PLAN_BELOW = 1.0  # a closeness from which the present tune's compass and pace are kept
_SHORTEST_PLAN = 2  # lines


class TuneWriter:
    def __init__(self, melody: Melody, costs: Costs, controls: Controls) -> None:
        self._melody, self._costs, self._controls = melody, costs, controls

    def write(
        self,
        score: Score,
        requests: Requests,
        region: Region,
        fixed: list[Line],
        rng: np.random.Generator,
        closeness: float,
        likeliest: bool,
    ) -> Line:
        """The whole voice with the new notes in it."""
        melody, costs, kept, (start, end, _) = self._melody, self._costs, fixed[score.tune], region
        stanza = _stanza_round(score, region, self._controls)
        whole = [at for at, line in enumerate(stanza.lines) if start <= line.start and line.end <= end]
        anew = closeness < _NEW_PLAN_BELOW and len(whole) >= min(_SHORTEST_PLAN, len(stanza.lines))
        links = sorted(
            link
            for link in requests.repeats(start, end)
            if score.tune in link.voices and link.source < link.copy < end
        )
        # What stays of the tune, or is to be followed closely, sets its compass and its pace.
        around = within(kept if anew else score.voices[score.tune], stanza.start, stanza.end)
        sung = [note.clipped(stanza.start, stanza.end) for note in around if note.pitch != REST]
        plenty = 2 * sum(note.duration for note in sung) >= stanza.end - stanza.start
        pace = (
            pace_of(stanza, (note.start for note in sung))
            if plenty
            else contour.draw_pace(melody.habits, stanza, costs, rng)
        )
        peak_line = self._plan_form(stanza, whole if anew else [], kept, links, rng)

        temperature = costs["tune_likeliest" if likeliest else "tune_temperature"]
        settings = TuneSettings(costs, self._controls, closeness, temperature)
        notes = Timing(stanza, requests, region, links, settings).write(melody.rhythm, kept, pace, rng)
        singable = layout_of(score.choir).domains[score.tune]
        key, voice, pitches = score.key_at(start), score.choir[score.tune], [note.pitch for note in sung]
        if plenty and max(pitches) - min(pitches) >= costs["tune_narrowest"]:
            compass = Compass(min(pitches), max(pitches))
        else:
            compass = contour.draw_compass(melody.habits, key, voice, singable, pitches, costs, rng)
        asked = PitchScores(stanza, requests, notes, compass, links, settings)
        if peak_line is not None and compass.top not in pitches:
            asked.plan_peak(peak_line, rng)
        drawn = draw_pitches(melody.pitch, asked, rng)
        new = (
            note._replace(pitch=pitch)
            for note, pitch in zip(notes, drawn.tolist(), strict=False)
            if note.pitch == UNWRITTEN
        )
        first, last = index_range(kept, start, end)
        return kept[:first] + tuple(sorted((*kept[first:last], *new))) + kept[last:]

    def _plan_form(
        self,
        stanza: TuneStanza,
        whole: Sequence[int],
        kept: Line,
        links: Sequence[Link],
        rng: np.random.Generator,
    ) -> int | None:
        """Choose an echo for each line that is written `whole`. Returns the line of the high point."""
        costs, lines = self._costs, stanza.lines
        linked = {
            at
            for link in links
            for tick in link[:2]
            for at in range(stanza.line_at(tick), stanza.line_at(tick + link.duration - 1) + 1)
        }
        unwritten = [at for at in whole if gaps(kept, lines[at].start, lines[at].close)]
        open_lines = [at for at in unwritten if at not in linked] or unwritten
        peak = contour.peak_line(stanza, open_lines, costs, rng) if open_lines else None
        tune = stanza.score.tune
        repeats = self._controls.repeats and not any(tune in link.voices for link in self._controls.links)

        def echo_costs(kind: Array, source: Array) -> Array:
            literal = (kind == SAME) | (kind == ANSWER) | (kind == RHYME)
            barred = literal & ((not repeats) | (source == peak) | (number == peak))
            last = number == len(lines) - 1 and costs["tune_refrain"]
            returning = last * (source == stanza.halfway - 1) * ((kind == SAME) | (kind == RHYME))
            motif = costs["tune_motif"] * literal + costs["tune_sequence"] * (kind == SEQUENCE)
            # Lines come in pairs, and the one that asks should not end as the one that answers does.
            crossed = ((number - source) % 2 == 1) & ((kind == SAME) | (kind == RHYME))
            return -FORBIDDEN * barred + costs["tune_crossed_pair"] * crossed - motif - returning

        for number in unwritten:
            stanza.echoes[number] = form.draw_echo(self._melody.form, stanza, number, echo_costs, rng)
            for link in links:
                back = number - stanza.line_at(lines[number].close - link.copy + link.source)
                if back and link.copy <= lines[number].start + QUARTER < link.copy + link.duration:
                    kind = SAME if lines[number].close < link.copy + link.duration else ANSWER
                    stanza.echoes[number] = Echo(
                        SEQUENCE if link.semitones else kind, back, link.copy - link.source
                    )
        return peak


def _stanza_round(score: Score, region: Region, controls: Controls) -> TuneStanza:
    """The region's lines, and the whole lines that lie near enough to be remembered or foreseen."""
    start, end = max(0, region.start - _CONTEXT), min(score.length, region.end + _CONTEXT)
    ends = [phrase.end for phrase in score.phrases_within(start, end)]
    if start:
        start = next((tick for tick in ends if tick <= region.start), start)
    if end < score.length:
        end = next((tick for tick in reversed(ends) if tick >= region.end), end)
    return TuneStanza(score, lines_of(score, start, end), controls.pulse)
