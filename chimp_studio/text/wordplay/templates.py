"""Templates of parts of speech that make a sentence, drawn to suit the words on offer at each position.

The letters are those of `grammar`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from chimp_studio.engine.trellis import Conflict, Trellis
from chimp_studio.text.model.caches import library_cache
from chimp_studio.text.model.corpus import Array
from chimp_studio.text.model.diction import tokens_of_words
from chimp_studio.text.model.library import Library

_END = "."
_HOLY = "god lord jehovah jesus christ"
_ADVERBS = "never always often now soon again still"
_TAKES_AN_OBJECT = 1.2  # of `Library.line_end_penalties`
_USUAL_SHARE = 0.3  # of a word's uses, for a part of speech or a lack of an article to count as usual


def _phrase(role: str) -> list[str]:
    return [f"{opening} {role}" for opening in ("D", "A", "j bare", "n bare", "s")]


def _nouns(role: str, after_one: list[str], after_many: list[str]) -> dict[str, list[str]]:
    following = {
        "D": ("j", "n", "s"),
        "j": ("j second", "n", "s"),
        "j second": ("n", "s"),
        "A": ("j one", "n"),
        "j one": ("n",),
        "j bare": ("j second bare", "n bare", "s"),
        "j second bare": ("n bare", "s"),
    }
    before = {f"{name} {role}": [f"{other} {role}" for other in others] for name, others in following.items()}
    return before | {f"n {role}": after_one, f"n bare {role}": after_one, f"s {role}": after_many}


# Each state is named by its letter and its role, and lists the states that may follow it.
_OF_ONE, _OF_MANY = (
    ["z object", "z alone", "e object", "e alone", "m", "I"],
    ["v object", "v alone", "e object", "m", "E"],
)
_OPENING = [*_phrase("subject"), "i", "w", "h", "v object", "a many", "!"]
_MORE = [_END, "p", "a last", "&", "+", "k"]
_FOLLOWING = {
    **_nouns("subject", [*_OF_ONE, "a one", "f one"], [*_OF_MANY, "a many", "f many"]),
    **_nouns("of one", _OF_ONE, _OF_ONE),
    **_nouns("of many", _OF_MANY, _OF_MANY),
    **_nouns("object", [*_MORE, "f"], [*_MORE, "f"]),
    **{f"{verb} object": [*_phrase("object"), "o"] for verb in "zve"},
    **{f"{verb} alone": _MORE for verb in "zve"},
    **dict.fromkeys(("p", "f"), _phrase("object")),
    **{verb: ["j last"] for verb in "IE"},
    **{joint: [*_phrase("subject"), "i", "w", "h"] for joint in "&+k"},
    **{pronoun: [*_OF_MANY[:-1], "a many"] for pronoun in "iw"},
    **dict.fromkeys(("m", "a many"), _OF_MANY[:2]),
    "h": _OF_ONE,
    "!": _OF_MANY[:2],
    "f one": _phrase("of one"),
    "f many": _phrase("of many"),
    "a one": _OF_ONE[:4],
    "o": _MORE,
    "j last": _MORE,
    "a last": [_END, "p", "&"],
}


def templated(
    library: Library, allowed: Sequence[Array], count: int, rng: np.random.Generator
) -> Iterator[list[Array]]:
    """The weights of the tokens at each position, narrowed to each of up to `count` templates."""
    corpus, names = library.corpus, list(_FOLLOWING)
    members = _members(library)
    weights = [(members @ (row * corpus.counts)) ** 0.5 for row in allowed]
    weights[0] *= np.isin(names, _OPENING)
    weights[-1] *= [_END in _FOLLOWING[name] for name in names]
    step = np.array([np.isin(names, _FOLLOWING[name]) for name in names], float)
    try:
        paths = Trellis([step] * (len(allowed) - 1), weights).samples(count, rng)
    except Conflict:
        return
    for path in np.unique(paths, axis=0):
        yield [row * members[state] for row, state in zip(allowed, path, strict=True)]


@library_cache(1)
def _members(library: Library) -> Array:
    """Which tokens each state may emit."""
    corpus, letters = library.corpus, library.letters[:-1].astype("U1")
    # A word counts only in its usual parts of speech, since the rare ones are often the tagger's slips.
    usual = corpus.counts > _USUAL_SHARE * np.bincount(corpus.word, corpus.counts)[corpus.word]
    usual &= ~np.isin(corpus.tag, ("PNI", "CRD", "DT0", "ORD", "NN0", "POS")) | (letters == "A")
    usual &= (
        (letters != "a")
        | np.char.endswith(corpus.words, "ly")[corpus.word]
        | tokens_of_words(corpus, _ADVERBS.split())
    )
    words = corpus.word[corpus.text]
    unaided = np.bincount(words[1:], ~np.isin(letters, list("DAjNgn"))[corpus.text[:-1]], len(corpus.words))
    needs_no_article = (unaided > _USUAL_SHARE * np.bincount(words))[corpus.word]
    members = np.array([usual & (letters == name[0]) for name in _FOLLOWING])
    for name, tokens in zip(_FOLLOWING, members, strict=True):
        if name[0] in "zve":
            tokens &= (library.line_end_penalties > _TAKES_AN_OBJECT) == name.endswith("object")
        elif name.startswith("n bare"):
            tokens &= needs_no_article
        if name[0] == "n" and name.endswith("object"):  # nonsense is welcome here, but not at their expense
            tokens &= ~tokens_of_words(corpus, _HOLY.split())
    return members
