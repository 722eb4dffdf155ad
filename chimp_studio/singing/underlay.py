"""Divides a verse into lines that are sung in one breath, and gives each voice's notes their syllables."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from chimp_studio.document.mixer import Singing
from chimp_studio.music import REST, Note, Score, Syllable, bar_index, within
from chimp_studio.singing import diction
from chimp_studio.singing.phones import SungSyllable, Text
from chimp_studio.text.singing.lineation import sung_lines

AH = (SungSyllable((), "ɑː"),)
# Along the line of fifths, with the major tonic of the key signature as doh.
SOL_FA = tuple(
    SungSyllable((name[0],), name[1:])
    for name in "seɪ ɹɑː leɪ meɪ teɪ fɑː dəʊ səʊ ɹeɪ lɑː miː tiː fiː diː siː ɹiː liː".split()  # noqa: SIM905
)
_DOH = 6
_BARS_IN_A_BREATH = 4


class SungLine(NamedTuple):
    """The ticks from `start` up to `end`, and their words if they have any."""

    start: int
    end: int
    words: tuple[diction.TimedWord, ...] = ()
    is_latin: bool = False


class VoiceLine(NamedTuple):
    """One voice's share of a line. Each of `entries` is a syllable of the text and the tick of its vowel."""

    text: Text
    entries: tuple[tuple[int, float], ...]
    notes: tuple[Note, ...]


def for_voice(score: Score, voice: int) -> Score:
    """A voice that has words of its own, such as an echo, leads them as the tune leads the others."""
    verses = score.words_of(voice)
    return score if verses is score.verses else replace(score, verses=verses, tune=voice)


def lines(score: Score, verse: int, singing: Singing) -> list[SungLine]:
    """Lines that fill the piece. Where this verse has no words and another has, those are its refrain."""
    worded = _with_refrain(score, verse) if singing.syllables == "words" else []
    words = [diction.words_of(line) for line in worded]
    latin = diction.in_latin(words, singing.language)
    starts = [*(line[0].tick for line in worded), score.length]
    found = list(_wordless(score, 0, starts[0]))
    for at, line in enumerate(worded):
        end = _line_end(score, line[-1].tick, starts[at + 1])
        found += [SungLine(starts[at], end, words[at], latin[at]), *_wordless(score, end, starts[at + 1])]
    return found


def part(score: Score, line: SungLine, voice: int, singing: Singing) -> VoiceLine:
    heard = within(score.voices[voice], line.start, line.end)
    notes = tuple(note.clipped(line.start, line.end) for note in heard if note.pitch != REST)
    if singing.syllables == "sol-fa":
        return VoiceLine(SOL_FA, tuple((_sol_fa(score, note), note.start) for note in notes), notes)
    if line.words:
        text, ticks, _ = diction.pronounce(line.words, line.is_latin, singing)
        if entries := tuple(_entries(ticks, line.end, notes, voice == score.tune)):
            return VoiceLine(text, entries, tuple(note for note in notes if note.end > entries[0][1]))
    after_rests = [note for at, note in enumerate(notes) if not at or notes[at - 1].end < note.start]
    return VoiceLine(AH, tuple((0, note.start) for note in after_rests), notes)


def unknown_words(score: Score, singing: Singing) -> list[str]:
    scores = {each.verses: each for each in (for_voice(score, voice) for voice in score.choir.indices)}
    every = (
        line for s in scores.values() for verse in singing.verses(s) for line in lines(s, verse, singing)
    )
    unknown = (diction.pronounce(line.words, line.is_latin, singing).unknown for line in every)
    return list(dict.fromkeys(word for words in unknown for word in words))


def _with_refrain(score: Score, verse: int) -> list[tuple[Syllable, ...]]:
    found: list[tuple[Syllable, ...]] = []
    for each in (*score.verses[verse : verse + 1], *score.verses[:verse], *score.verses[verse + 1 :]):
        for line in sung_lines(score, each):
            at = bisect_left(found, line[0].tick, key=lambda known: known[-1].tick)
            if line[-1].tick < score.length and (at == len(found) or found[at][0].tick > line[-1].tick):
                found.insert(at, tuple(line))
    return found


def _line_end(score: Score, last: int, following: int) -> int:
    """The last syllable lasts to the next line, or to the end of its phrase, and for one breath at most."""
    phrase = bisect_right(score.phrases, last, key=attrgetter("end"))
    bar = score.bars[: bar_index(score.bars, last) + _BARS_IN_A_BREATH][-1]
    return min(following, bar.end, *(each.end for each in score.phrases[phrase : phrase + 1]))


def _wordless(score: Score, start: int, end: int) -> Iterator[SungLine]:
    while start < end:
        # A phrase that is a little too long for one breath is better whole than with a scrap left over.
        stop = _line_end(score, start, end)
        longer = _line_end(score, stop, end)
        if not score.phrases_within(start, stop) and score.bar_at(longer - 1) == score.bar_at(stop):
            stop = longer
        yield SungLine(start, stop)
        start = stop


def _entries(
    ticks: Sequence[int], end: int, notes: tuple[Note, ...], leads: bool
) -> Iterator[tuple[int, float]]:
    """A voice that rests through a syllable leaves it out."""
    groups = [
        (tick, [at for at, _ in same]) for tick, same in groupby(enumerate(ticks), lambda pair: pair[1])
    ]
    placed: list[tuple[int, list[int]]] = []
    for (tick, syllables), (following, _) in pairwise([*groups, (end, [])]):
        if sounding := within(notes, tick, following):
            struck = [note.start for note in sounding if note.start >= tick]
            held = sounding[0].start
            # Another voice takes the syllable on its next note, or on a spare one that it has just struck.
            spare = [held] if not placed or held > placed[-1][0] else []
            placed.append((max(tick, held) if leads else [*struck, *spare, tick][0], syllables))
    for (tick, syllables), (following, _) in pairwise([*placed, (end, [])]):
        room = min(following, within(notes, tick, following)[0].end) - tick
        yield from ((each, tick + room * at / len(syllables)) for at, each in enumerate(syllables))


def _sol_fa(score: Score, note: Note) -> int:
    place = score.spell(note).spelling - score.key_at(note.start).fifths + _DOH
    return place if place in range(len(SOL_FA)) else place % 12
