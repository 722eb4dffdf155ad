"""Keeps the words that a lower voice sings apart from the tune, such as an echo or a late entry."""

from collections.abc import Iterator
from itertools import pairwise

from chimp_studio.formats.reading.directions import StaffVoices
from chimp_studio.formats.reading.sheet import Sheet
from chimp_studio.formats.reading.verses import LowerWords, Verse, bare
from chimp_studio.music import Line, Score, position, within
from chimp_studio.music.score import OwnSyllable, marks_between

_MOST_PASSED = 4  # of the tune's syllables that one may be held through; after more, the voice has joined it


def own_words_of(
    sheet: Sheet, lower: list[LowerWords], singers: StaffVoices, score: Score
) -> tuple[OwnSyllable, ...]:
    """Words under one voice of a staff serve the other too, if it has none and sings in the same rhythm."""
    found: dict[tuple[int, int], list[OwnSyllable]] = {}
    for mates in (False, True)[: 1 if sheet.record else 2]:
        for staff, layer, number, words in lower:
            ticks = {syllable.tick for syllable in words}
            voices = singers.of_staff(staff) if mates else singers.of_layer(staff, layer, words[0].tick)
            for voice in voices:
                fits = not mates or ticks <= {note.start for note in score.sounding(voice)}
                if fits and (voice, number) not in found and (sheet.record or voice != score.tune):
                    found[voice, number] = list(_own(score, voice, number, words, sheet.record is not None))
    own = sorted(each for words in found.values() for each in words)
    if own and not sheet.record:
        place = f"bar {position(score.bars, own[0].tick)[0]}"
        sheet.report.remark(f"A lower voice has words of its own, from {place} on.")
    return tuple(own)


def _own(score: Score, voice: int, number: int, words: Verse, certain: bool) -> Iterator[OwnSyllable]:
    """The whole words that the voice would not sing there anyway, or holds while the tune goes on."""
    line, verse = score.sounding(voice), next(iter(score.verses[number:]), ())
    exact = {(each.tick, bare(each)) for each in verse}
    spans = pairwise((*(each.tick for each in verse), score.length))
    late = {(_onset(line, *span), bare(each)) for each, span in zip(verse, spans, strict=True)}
    own, word = False, list[OwnSyllable]()
    for syllable, until in zip(words, [*(each.tick for each in words[1:]), score.length], strict=True):
        end = _sung_until(line, syllable.tick, until)
        passed = [
            each.tick
            for each in marks_between(verse, syllable.tick + 1, end)
            if _onset(line, each.tick, end) == each.tick
        ]
        if passed and not syllable.joined and (until == score.length or len(passed) > _MOST_PASSED):
            end, passed = passed[0], []
        key = syllable.tick, bare(syllable)
        own = (
            certain or bool(passed) or not (key in exact or (key in late and not own)) or (own and bool(word))
        )
        if end > syllable.tick:
            name = score.choir[voice].name
            word.append(
                OwnSyllable(syllable.tick, end - syllable.tick, name, syllable.text, syllable.joined, number)
            )
        if not syllable.joined or until == score.length:
            yield from word if own else ()
            word = []


def _onset(line: Line, start: int, end: int) -> int | None:
    return next((note.start for note in within(line, start, end) if note.start >= start), None)


def _sung_until(line: Line, start: int, end: int) -> int:
    """Up to the next rest."""
    for note in within(line, start, end):
        if note.start > start:
            break
        start = note.end
    return min(start, end)
