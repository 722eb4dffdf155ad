"""Gathers a piece's verses from the words that its staves carry."""

import re
from collections.abc import Iterable

from chimp_studio.formats.reading.sheet import MOST_VERSES, Sheet, Staff
from chimp_studio.formats.safe_text import tidy
from chimp_studio.music import Syllable

Verse = tuple[Syllable, ...]

_NUMBER = re.compile(r"^\d{1,2}\.[\s‿~]*(?=\D|$)")


def verses_of(sheet: Sheet, chosen: list[Staff], length: int) -> tuple[Verse, ...]:
    """The fullest copy of each line of text. Other words, under a lower staff, are further verses."""
    by_line: dict[int, list[Verse]] = {}
    # The words may stand under a staff that was not chosen, such as the one above an organ's.
    for staff in chosen if any(staff.words for staff in chosen) else sheet.staves:
        for (_, line), syllables in sorted(staff.words.items()):
            if verse := _tidied(syllable for syllable in syllables if 0 <= syllable.tick < length):
                by_line.setdefault(line, []).append(verse)
    verses: list[Verse] = []
    further: list[Verse] = []
    for _, copies in sorted(by_line.items()):
        fullest = max(copies, key=len)
        for other in copies:
            if other is fullest:
                continue
            if _apart(fullest, other):
                fullest = tuple(sorted(fullest + other))
            elif 2 * len(other) >= len(fullest) and not any(_alike(other, v) for v in (fullest, *further)):
                further.append(other)
            else:
                sheet.left_out["syllable that only a lower voice sings"] += len(
                    _texts(other) - _texts(fullest)
                )
        verses.append(fullest)
    verses += (other for other in further if not any(_alike(other, verse) for verse in verses))
    sheet.left_out["verse"] += len(verses[MOST_VERSES:])
    return tuple(verses[:MOST_VERSES])


def _tidied(syllables: Iterable[Syllable]) -> Verse:
    """Without verse numbers, and with one syllable to a tick."""
    verse: list[Syllable] = []
    for syllable in sorted(syllables, key=lambda syllable: syllable.tick):
        text = tidy(syllable.text if verse else _NUMBER.sub("", syllable.text))
        if verse and verse[-1].tick == syllable.tick:
            before = verse.pop()
            text = text if text == before.text else before.text + ("" if before.joined else " ") + text
        if text:
            verse.append(syllable._replace(text=text))
    return tuple(verse)


def _texts(verse: Verse) -> set[str]:
    return {re.sub(r"\W", "", syllable.text).lower() for syllable in verse}


def _alike(verse: Verse, other: Verse) -> bool:
    return len(_texts(verse) & _texts(other)) >= 0.7 * len(_texts(verse))


def _apart(verse: Verse, other: Verse) -> bool:
    """Whether one has ended before the other begins, as when the men take over a line."""
    return verse[-1].tick < other[0].tick or other[-1].tick < verse[0].tick
