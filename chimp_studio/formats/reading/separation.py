"""Voice separation: single lines from a staff's layers, from its chords, or from notes played together."""

from collections import Counter
from functools import cache
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import fmean

from chimp_studio.formats.reading.sheet import SheetNote, Staff
from chimp_studio.music import REST, Line, Note, within
from chimp_studio.music.note import gaps

# What each way of sharing out a chord costs, beside a semitone of motion.
_UNISON, _SILENCE, _CUT_SHORT, _CROSSING, _DROPPED, _DROPPED_OUTER = 4, 22, 45, 14, 60, 70
_MOST_AT_ONCE = 8
_SPARSE = 0.3  # a layer that sounds for less than this share of the fullest one's time only helps out


def join_ties(staff: Staff) -> None:
    """Join each staff's tied notes into single sounds, which stay in the layer where they begin."""
    ordered = sorted(
        ((t, number) for number, layer in staff.layers.items() for t in layer), key=lambda p: p[0][0]
    )
    layers: dict[int, list[SheetNote]] = {number: [] for number in staff.layers}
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


def sounds(staff: Staff) -> list[SheetNote]:
    return [tone for layer in staff.layers.values() for tone in layer if tone.pitch != REST]


class Polyphony:
    """For how long each number of notes sounds together."""

    def __init__(self, tones: list[SheetNote]) -> None:
        changes = Counter(tone.start for tone in tones)
        changes.subtract(tone.end for tone in tones)
        self._times: Counter[int] = Counter()
        sounding = 0
        for tick, following in pairwise(sorted(changes)):
            sounding += changes[tick]
            self._times[sounding] += following - tick
        self.most = max(self._times, default=0)

    def time(self, count: int) -> int:
        """For how long at least so many do."""
        return sum(time for sounding, time in self._times.items() if sounding >= count)

    def depth(self, share: float) -> int:
        """How many do for at least this share of the time that any does, up to the most that are sung."""
        counts = range(min(self.most, _MOST_AT_ONCE), 0, -1)
        return next((count for count in counts if self.time(count) >= share * self.time(1)), 0)


class _Layer:
    def __init__(self, tones: list[SheetNote]) -> None:
        self.tones = [tone for tone in tones if tone.pitch != REST]
        self.rests = tuple(Note(*tone[:3]) for tone in tones if tone.pitch == REST)
        texture = Polyphony(self.tones)
        self.time, self.time_in_chords = texture.time(1), texture.time(2)
        self.height = fmean(tone.pitch for tone in self.tones)


def separate(staff: Staff, count: int, top: bool = True, bottom: bool = False) -> list[Line]:
    """`count` lines, top first. If not all can be kept, the `top` and `bottom` ones are, then the fullest."""
    layers = [_Layer(tones) for tones in staff.layers.values()]
    lowest = bottom and not top
    if len(layers) == 1:
        return _shared_out(layers[0].tones, count, lowest)
    longest = max(layer.time for layer in layers)
    main = [layer for layer in layers if layer.time >= _SPARSE * longest]
    if len(main) > 2:
        main.sort(key=lambda layer: -layer.height)
    if len(main) > count:
        outer = [main[0]] * top + [main[-1]] * bottom
        # Of two that are equally full, the one further from the outer line leaves no gap in the chord.
        inner = sorted(main[:: -1 if top else 1], key=lambda layer: -layer.time)
        kept = list(dict.fromkeys((*outer, *inner)))[:count]
        main = [layer for layer in main if layer in kept]
    spare = sorted((layer for layer in layers if layer not in main), key=lambda layer: -layer.time)
    if count == 1:
        return [_overlaid([_shared_out(layer.tones, 1, lowest)[0] for layer in (*main, *spare)])]
    if count == 2 and len(main) == 2:
        return _two_lines(main[0], main[1], spare)
    if count == 2:
        upper, lower = sorted((main[0], spare[0]), key=layers.index)
        return _two_lines(upper, lower, spare[1:])
    if count == len(main):
        return [_shared_out(layer.tones, 1, bottom and layer is main[-1])[0] for layer in main]
    tones = [tone for layer in main for tone in layer.tones]
    return _shared_out(tones if Polyphony(tones).depth(_SPARSE) >= count else sounds(staff), count)


def _two_lines(upper: _Layer, lower: _Layer, spare: list[_Layer]) -> list[Line]:
    """Hymnals stem the voices apart only where their rhythms differ; elsewhere they share a chord or note."""
    pairs = {layer: _shared_out(layer.tones, 2) for layer in (upper, lower, *spare)}
    lines = []
    for side, own, other in ((0, upper, lower), (1, lower, upper)):
        # The notes of the other layer's chords that its own line does not need.
        needed = set(pairs[other][1 - side])
        lent = tuple(note for note in pairs[other][side] if note not in needed)
        first = [lent, pairs[own][side]] if own.time < other.time_in_chords else [pairs[own][side], lent]
        near = [each for each in spare if (each.height > other.height) == (side == 0)]
        sources = [*first, *(pairs[each][side] for each in near), own.rests, pairs[other][side]]
        lines.append(tuple(note for note in _overlaid(sources) if note.pitch != REST))
    return lines


def _overlaid(sources: list[Line]) -> Line:
    """The first line, with each later one's notes wherever nothing sounds yet."""
    line = sources[0]
    for source in sources[1:]:
        added = []
        for note in source:
            taken = within(line, note.start, note.end)
            if note.pitch == REST:
                added += gaps(line, note.start, note.end)
            elif not taken or taken[0].start > note.start:
                added.append(note.clipped(note.start, taken[0].start) if taken else note)
        line = tuple(sorted((*line, *added), key=attrgetter("start"))) if added else line
    return line


def _shared_out(tones: list[SheetNote], count: int, lowest: bool = False) -> list[Line]:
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
