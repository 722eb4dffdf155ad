"""Draws single lines out of a staff: from its layers, from its chords, or from notes played together."""

from collections import Counter
from functools import cache
from itertools import groupby, pairwise
from operator import attrgetter

from chimp_studio.formats.reading.sheet import Staff, Tone
from chimp_studio.music import REST, Line, Note, note_at, within

# What each way of sharing out a chord costs, beside a semitone of motion.
_UNISON, _SILENCE, _CUT_SHORT, _CROSSING, _DROPPED, _DROPPED_OUTER = 4, 22, 45, 14, 60, 70
_MOST_AT_ONCE = 8


def tie_up(staff: Staff) -> None:
    """Join each staff's tied notes into single sounds, which stay in the layer where they begin."""
    ordered = sorted(
        ((t, number) for number, layer in staff.layers.items() for t in layer), key=lambda p: p[0][0]
    )
    layers: dict[int, list[Tone]] = {number: [] for number in staff.layers}
    waiting: dict[tuple[int, int], dict[int, int]] = {}
    struck = {(tone.start, tone.pitch, number) for tone, number in ordered}
    for tone, number in ordered:
        ties = waiting.get((tone.start, tone.pitch), {})
        strays = (other for other in ties if (tone.start, tone.pitch, other) not in struck)
        home = number if number in ties else next(strays, None)
        if home is None:
            home, index = number, len(layers[number])
            layers[number].append(tone)
        else:
            index = ties.pop(home)
            layers[home][index] = layers[home][index]._replace(duration=tone.end - layers[home][index].start)
        if tone.tied:
            waiting.setdefault((tone.end, tone.pitch), {})[home] = index
    staff.layers = {number: layer for number, layer in layers.items() if any(t.pitch != REST for t in layer)}
    staff.tacet = sorted(layers.keys() - staff.layers.keys())


def sounds(staff: Staff) -> list[Tone]:
    return [tone for layer in staff.layers.values() for tone in layer if tone.pitch != REST]


def depth(tones: list[Tone], share: float) -> int:
    """How many notes sound together for at least this share of the time that any does."""
    changes = Counter(tone.start for tone in tones)
    changes.subtract(tone.end for tone in tones)
    time: Counter[int] = Counter()
    sounding = 0
    for tick, following in pairwise(sorted(changes)):
        sounding += changes[tick]
        time[sounding] += (following - tick) * bool(sounding)
    needed, seen = share * time.total(), 0
    for count in sorted(time, reverse=True):
        seen += time[count]
        if seen >= needed:
            return count
    return 0


def strands(staff: Staff, count: int, lowest: bool = False) -> list[Line]:
    """`count` lines, top first. A single line keeps the top of each chord, or with `lowest` the bottom."""
    layers = list(staff.layers.values())
    if count == 2 <= len(layers):
        # Hymnals stem the voices apart only where their rhythms differ; elsewhere they share a chord.
        upper, lower = _shared_out(layers[0], 2), _shared_out(layers[-1], 2)
        return [_filled(upper[0], layers[0], lower[0]), _filled(lower[1], layers[-1], upper[1])]
    if count == len(layers):
        return [_shared_out(layer, 1, lowest)[0] for layer in layers]
    return _shared_out(sounds(staff), count, lowest)


def _filled(line: Line, layer: list[Tone], other: Line) -> Line:
    """Where a layer has neither a note nor a rest, it sings with the other."""
    rests = tuple(Note(tone.start, tone.duration, REST) for tone in layer if tone.pitch == REST)
    borrowed = []
    for note in other:
        if not note_at(line, note.start) and not note_at(rests, note.start):
            own = (*within(line, note.start, note.end)[:1], *within(rests, note.start, note.end)[:1])
            borrowed.append(note.clipped(note.start, min([note.end, *(each.start for each in own)])))
    return tuple(sorted((*line, *borrowed), key=attrgetter("start"))) if borrowed else line


def _shared_out(tones: list[Tone], count: int, lowest: bool = False) -> list[Line]:
    notes = [Note(t.start, t.duration, t.pitch, True, t.spelling) for t in tones if t.pitch != REST]
    notes.sort(key=lambda note: (note.start, note.pitch if lowest and count == 1 else -note.pitch))
    if count <= 2 and all(first.end <= second.start for first, second in pairwise(notes)):
        return [tuple(notes)] * count
    lines: list[list[Note]] = [[] for _ in range(count)]
    pitches = sorted((note.pitch for note in notes), reverse=True)
    homes = [pitches[len(pitches) * (2 * line + 1) // (2 * count)] for line in range(count)]
    for tick, together in groupby(notes, attrgetter("start")):
        chord = list(together)
        del chord[_MOST_AT_ONCE - 1 : -1]
        held = [line[-1].pitch if line and line[-1].end > tick else None for line in lines]
        if count == 1:
            outer = held[0] is None or (chord[0].pitch <= held[0] if lowest else chord[0].pitch >= held[0])
            picks: tuple[int | None, ...] = (0 if outer else None,)
        elif len(chord) == count and not any(held):
            picks = tuple(range(count))
        else:
            last = [line[-1].pitch if line else home for line, home in zip(lines, homes, strict=True)]
            picks = _best_sharing([note.pitch for note in chord], held, last, homes)
        for line, pick in zip(lines, picks, strict=True):
            if pick is not None:
                if line and line[-1].end > tick:
                    line[-1] = line[-1].clipped(0, tick)
                line.append(chord[pick])
    return [tuple(line) for line in lines]


def _best_sharing(
    chord: list[int], held: list[int | None], last: list[int], homes: list[int]
) -> tuple[int | None, ...]:
    """For each line, the note of a falling chord that it takes, or None to hold on or rest."""

    def cost_of(line: int, pitch: int) -> float:
        crossed = sum(1 for other, at in enumerate(held) if at and (at - pitch) * (other - line) > 0)
        motion = abs(pitch - last[line]) / 2 + abs(pitch - homes[line]) / 3
        return motion + _CROSSING * crossed + _CUT_SHORT * bool(held[line])

    @cache
    def best(line: int, note: int) -> tuple[float, tuple[int | None, ...]]:
        if line == len(held) and note == len(chord):
            return 0, ()
        ways: list[tuple[float, tuple[int | None, ...]]] = []

        def consider(cost: float, picks: tuple[int | None, ...], notes_used: int) -> None:
            further, rest = best(line + len(picks), note + notes_used)
            ways.append((cost + further, picks + rest))

        if note < len(chord):
            consider(_DROPPED_OUTER if note in (0, len(chord) - 1) else _DROPPED, (), 1)
        if line < len(held):
            consider(0 if held[line] else _SILENCE, (None,), 0)
        if line < len(held) and note < len(chord):
            cost = cost_of(line, chord[note])
            consider(cost, (note,), 1)
            if line + 1 < len(held):
                consider(cost + cost_of(line + 1, chord[note]) + _UNISON, (note, note), 1)
        return min(ways, key=lambda way: way[0])

    return best(0, 0)[1]
