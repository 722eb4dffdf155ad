"""NhMMonic, from chapter 3 of the thesis: sentences with the initials of a list that is to be remembered."""

from collections.abc import Iterator, Sequence

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.text.controls import THESIS_MODELS, WordControls, check_hint
from chimp_studio.text.language import catalogue
from chimp_studio.text.language.loading import load
from chimp_studio.text.language.sentences import sentences
from chimp_studio.text.lyrics.weights import tokens_for_hint
from chimp_studio.text.model.corpus import STOP, Array, TextCorpus
from chimp_studio.text.model.library import open_library
from chimp_studio.text.spelling import plain
from chimp_studio.text.verse import Sentences
from chimp_studio.text.wordplay import clauses, initials
from chimp_studio.text.wordplay.initials import SentenceModel
from chimp_studio.text.wordplay.ranking import SentencePool, best_sentences

ANY_TEMPLATE = "auto"
_SPARE_NAMES = {"x": "Xerxes"}  # few books have any word for it


def mnemonics(
    items: Sequence[str], controls: WordControls, count: int, max_copy: int = 5, template: str | None = None
) -> Sentences:
    """Up to `count` sentences, best first. `template` is a part of speech for each item, or ANY_TEMPLATE."""
    items = [item for item in items if plain(item)]
    if not 1 <= len(items) <= initials.LONGEST:
        raise InputError(f"Give from 1 to {initials.LONGEST} words to remember.")
    parts = _parts(template, len(items))
    library = open_library(controls)
    if download := catalogue.BY_MODEL.get(controls.model):
        starts = [plain(item).lstrip("'")[0] for item in items]
        return Sentences(
            sentences(load(download), library, items, starts, parts, controls, count, max_copy), []
        )
    corpus, rng = library.corpus, np.random.default_rng(controls.seed)
    writable = initials.writable(library, controls.banned)
    allowed, spares = [], {}
    for at, item in enumerate(items):
        letter = plain(item).lstrip("'")[0]
        words = writable & tokens_for_hint(corpus, "letter", letter)
        if not words.any():  # a name stands in, and any noun shows where a name can go
            spares[at] = _SPARE_NAMES.get(letter, item.split()[0])
            words = _narrowed(
                np.ones(len(writable), bool), [tokens_for_hint(corpus, "part", "noun"), corpus.tag == "NP0"]
            )
        wishes = [
            ~corpus.tokens(plain(item)),
            *_extra_constraints(corpus, controls.order, at == len(items) - 1),
        ]
        allowed.append(
            _narrowed(words, [tokens_for_hint(corpus, "part", parts[at]), *wishes] if parts else wishes)
        )
    notes = [
        f"The books have no word for “{items[at]}”, so “{name}” stands in." for at, name in spares.items()
    ]
    divisions = []
    if template == ANY_TEMPLATE or (controls.model not in THESIS_MODELS and controls.order and not parts):
        divisions = clauses.divisions(library, allowed, max_copy, rng)
    found = best_sentences(library, divisions, count, max_copy, spares)
    for order in range(controls.order, -1, -1):
        if not found:
            rows = initials.draw(
                library, SentenceModel(order, controls.model == "chimp"), allowed, count, rng
            )
            pool = SentencePool(library, rows, max_copy)
            found = best_sentences(library, [[pool]] if pool else [], count, max_copy, spares)
            if found and order < controls.order:
                notes.append(f"Order {controls.order} has no solution, so these are of order {order}.")
    if not found:
        raise InputError(
            f"Every such sentence copies more than {max_copy} words running; allow longer copies."
        )
    return Sentences(found, notes)


def _extra_constraints(corpus: TextCorpus, order: int, last: bool) -> Iterator[Array]:
    """Those of section 3.6, for readability."""
    if order == 1:
        yield np.char.str_len(corpus.words)[corpus.word] >= 4
    if order == 1 and last:
        yield np.isin(corpus.word, corpus.word[corpus.text[corpus.starts[1:][corpus.mark >= STOP] - 1]])
    if order >= 2 and last:
        slight = ("pronoun", "preposition", "conjunction", "determiner")
        yield ~np.any([tokens_for_hint(corpus, "part", part) for part in slight], axis=0)


def _narrowed(words: Array, wishes: Sequence[Array]) -> Array:
    """A wish that would leave no word is passed over."""
    for wish in wishes:
        words = words & wish if (words & wish).any() else words
    return words


def _parts(template: str | None, length: int) -> list[str]:
    parts = ("" if template in (None, ANY_TEMPLATE) else str(template)).lower().replace(",", " ").split()
    for part in parts:
        check_hint("part", part)
    if parts and len(parts) != length:
        raise InputError(f"The template has {len(parts)} parts of speech, and the list has {length} words.")
    return parts
