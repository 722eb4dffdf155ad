"""Braille music by music21, as the ASCII of a .brf file: the words, and then each voice by itself."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from textwrap import wrap

from chimp_studio.errors import InputError
from chimp_studio.formats.options import Printing
from chimp_studio.formats.streams import quietly, to_stream
from chimp_studio.formats.writing.staves import part_of
from chimp_studio.music import Score
from chimp_studio.music.performance import written_out
from chimp_studio.text.singing.underlay import text_of

# isort: split
# After `streams`, which imports music21 quietly.
from music21.braille import basic, translate
from music21.exceptions21 import Music21Exception

_CELLS, _LINES = 40, 25  # of a page
_PLAIN = str.maketrans("‘’“”–—‿", "''\"\"-- ")
_LETTERS = {"ß": "SS", "æ": "AE", "Æ": ",AE", "œ": "OE", "Œ": ",OE", "ø": "O", "Ø": ",O", "ł": "L", "Ł": ",L"}
_PUNCTUATION = dict(zip(",;:.!?'-", "123468'-", strict=True))


def encode(score: Score, printing: Printing) -> bytes:
    """Repeats are written out, since music21 has no signs for endings and jumps."""
    score = written_out(score)
    voices = [part_of(score, printing)] if printing.layout in ("part", "melody") else score.choir.indices
    lines = [*_literary(score.title), *_literary(score.composer)]
    for number, verse in enumerate(filter(None, score.verses), 1):
        lines += (
            "",
            *(row for line in f"{number}. {text_of(verse, score)}".split("\n") for row in _literary(line)),
        )
    try:
        with quietly():
            for voice in (voice for voice in voices if score.sounding(voice)):
                part = Printing("part", chords="none", part=score.choir[voice].name)
                music = translate.partToBraille(
                    to_stream(replace(score, figures=()), part).parts[0], maxLineLength=_CELLS
                )
                lines += (
                    "",
                    *_literary(score.choir[voice].title),
                    *basic.brailleUnicodeToBrailleAscii(music).split("\n"),
                )
    except Music21Exception as error:
        raise InputError(f"music21 cannot put the {score.choir[voice].name} into Braille.") from error
    pages = (lines[start : start + _LINES] for start in range(0, len(lines), _LINES))
    return "\f".join("".join(f"{line.rstrip()}\r\n" for line in page) for page in pages).encode("ascii")


def _literary(text: str) -> list[str]:
    """Uncontracted, and without accents. A sign that has no Braille here is left out."""
    words = unicodedata.normalize("NFKD", text.translate(_PLAIN)).split()
    return wrap(
        " ".join("".join(_cells(word)) for word in words),
        _CELLS,
        subsequent_indent="  ",
        break_on_hyphens=False,
    )


def _cells(word: str) -> Iterator[str]:
    for at, letter in enumerate(word):
        after_digit = word[at - 1 : at].isdigit()
        if letter.isascii() and letter.isdigit():
            yield "#" * (not after_digit) + "JABCDEFGHI"[int(letter)]
        elif letter.isascii() and letter.isalpha():
            yield ("," if letter.isupper() else ";" * after_digit) + letter.upper()
        elif letter.isalpha() and letter not in _LETTERS:
            raise InputError(f"Braille is written only for the Latin alphabet, which has no “{letter}”.")
        else:
            yield (_LETTERS | _PUNCTUATION).get(letter, "")
