"""Tongue twisters, from chapters 4 and 5 of the thesis: every word begins with the same letter."""

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.text.controls import THESIS_MODELS, WordControls
from chimp_studio.text.language import catalogue
from chimp_studio.text.language.loading import load
from chimp_studio.text.language.sentences import sentences
from chimp_studio.text.lyrics.weights import tokens_for_hint
from chimp_studio.text.model.library import open_library
from chimp_studio.text.spelling import plain
from chimp_studio.text.stanzas import capitalised
from chimp_studio.text.verse import Sentences
from chimp_studio.text.wordplay import clauses, initials
from chimp_studio.text.wordplay.initials import SentenceModel
from chimp_studio.text.wordplay.ranking import SentencePool, best_sentences

# A twister needs nouns and verbs, and rare ones as much as common.
_CONTENT_ODDS, _COUNT_POWER = 3, -0.4


def twisters(letter: str, length: int, controls: WordControls, count: int, max_copy: int = 5) -> Sentences:
    """The studio model gives the best of many samples; the plain ones give theirs as drawn.

    The note counts the sequences of tagged words that CoMP and CHiMP can each write, before any filter.
    """
    start = plain(letter)
    if not start.isalpha() or len(start) > 3:
        raise InputError(f"“{letter}” is not a letter, or a few like “sh” that begin words.")
    library = open_library(controls)
    if download := catalogue.BY_MODEL.get(controls.model):
        model = load(download)
        if not np.char.startswith(model.vocabulary.words, start).any():
            raise InputError(f"The language model knows no word that begins with “{start}”.")
        starts = [start] * length
        return Sentences(sentences(model, library, starts, starts, (), controls, count, max_copy), [])
    corpus, rng = library.corpus, np.random.default_rng(controls.seed)
    allowed = [
        initials.writable(library, controls.banned) & tokens_for_hint(corpus, "letter", start)
    ] * length
    if not allowed[0].any():
        raise InputError(f"The corpus has no word that begins with “{start}”.")
    plain_chains = {
        name: SentenceModel(controls.order, name == "chimp", anywhere=True) for name in ("comp", "chimp")
    }
    processes = (initials.constrain(library, chain, allowed) for chain in plain_chains.values())
    comp, chimp = (process.count() if process else 0 for process in processes)
    tally = f"Solutions at order {controls.order}: {comp:,} under CoMP, {chimp:,} under CHiMP."
    studio, found = controls.model not in THESIS_MODELS, []
    if studio:
        weights = (
            allowed[0] * np.where(corpus.content, _CONTENT_ODDS, 1) * (1 + corpus.counts) ** _COUNT_POWER
        )
        found = best_sentences(
            library, clauses.divisions(library, [weights] * length, max_copy, rng), count, max_copy
        )
    if not found:
        rows = initials.draw(
            library, SentenceModel(0) if studio else plain_chains[controls.model], allowed, count, rng
        )
        if (pool := SentencePool(library, rows, max_copy)) and studio:
            found = best_sentences(library, [[pool]], count, max_copy)
        else:
            found = [capitalised(" ".join(row)) for row in corpus.shown[pool.words[:count]].tolist()]
    if not found:
        raise InputError(
            f"This model has no {length}-word twister on “{start}”; lower the order or use the studio model."
        )
    return Sentences(found, [tally])
