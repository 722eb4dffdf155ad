"""All that steers the writing of words and is not printed in the score."""

from dataclasses import dataclass
from typing import NamedTuple

from chimp_studio.errors import InputError
from chimp_studio.text.spelling import LONGEST_WORD, plain

MODELS = ("studio", "chimp", "comp")
HIGHEST_ORDER = 4
HINTS = ("part", "letter", "rhyme")

# Each part of speech, with the beginnings of the CLAWS5 tags that it covers.
PARTS = {
    "noun": ("NN", "NP"),
    "verb": ("VV", "VB", "VD", "VH", "VM"),
    "adjective": ("AJ",),
    "adverb": ("AV",),
    "pronoun": ("PN",),
    "determiner": ("AT", "DT", "DP"),
    "preposition": ("PR", "TO"),
    "conjunction": ("CJ",),
    "interjection": ("IT",),
}


class Hint(NamedTuple):
    """Asks something of the word sung at `tick`: a part of speech, a first letter, or a word to rhyme with.

    `kind` is one of HINTS.
    """

    verse: int
    tick: int
    kind: str
    value: str


@dataclass(frozen=True)
class WordControls:
    """The corpus is the built-in `scripture` and `books`, the paths of text files or folders of them.

    `rhyme` has a letter for each line, and starts again with new rhymes where a verse is longer.
    Each of `themes` appears somewhere in every verse that is written.
    """

    rhyme: str = "ABCB"
    model: str = "studio"
    order: int = 2
    seed: int = 1
    hints: tuple[Hint, ...] = ()
    themes: tuple[str, ...] = ()
    banned: tuple[str, ...] = ()
    scripture: bool = True
    books: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.model not in MODELS or not 0 <= self.order <= HIGHEST_ORDER or self.seed < 0:
            raise InputError("The model, the order or the seed of the words is out of range.")
        for hint in self.hints:
            check_hint(hint.kind, hint.value)


def check_hint(kind: str, value: str) -> None:
    if kind == "part" and value not in PARTS:
        raise InputError(f"“{value}” is not a part of speech; choose from {', '.join(PARTS)}.")
    if kind not in HINTS or not plain(value).replace("'", "").isalpha() or len(value) > LONGEST_WORD:
        raise InputError(f"“{value}” is not a {'letter' if kind == 'letter' else 'word'}.")
