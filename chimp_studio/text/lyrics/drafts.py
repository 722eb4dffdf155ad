"""Many exact samples of one line, judged so that only the best go on to be tried in a stanza."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chimp_studio.text.lyrics.topic_bias import TopicBias
from chimp_studio.text.lyrics.weights import clashes, closest_token
from chimp_studio.text.model import grammar
from chimp_studio.text.model.corpus import Array, sound_number
from chimp_studio.text.model.library import Library
from chimp_studio.text.stanzas import sound_of
from chimp_studio.text.verse import Line, Word

UNKNOWN = 2**30  # the number of a pinned word that the corpus lacks
_PARSED = 500  # the grammar sees only so many of the best
_KEPT_SYLLABLE = 1.5  # nats
_REPEAT = 3.0
_MEANING = 0.6  # for each content word, or the smoothest lines would say nothing
_OFTEN_DRAWN = 0.8  # a line that is drawn again and again would turn up in every stanza


class Drafts(NamedTuple):
    """A row for each draft. `tokens` and `words` have an entry where a word ends, and -1 elsewhere."""

    tokens: Array
    words: Array
    merit: Array
    kinds: Array
    endings: Array  # of the last word, as in `TextCorpus.endings`
    echoes: Array

    def only(self, rows: Array) -> "Drafts":
        return Drafts(*(column[rows] for column in self))


def unchanged(library: Library, line: Line) -> Drafts:
    """The one draft of a line that is complete and is to be kept."""
    blank = np.full((1, len(line.beats)), -1)
    drafts = _drafts(library, blank, line.words)
    return drafts._replace(kinds=_kinds(library, drafts.tokens))


def judge(library: Library, line: Line, tokens: Array, close: bool, bias: TopicBias) -> Drafts:
    """The distinct samples worth trying, best first. If `close`, the line's present words earn merit."""
    drafts = _drafts(library, tokens, line.pins)
    distinct, repeats = distinct_rows(drafts.words)
    drafts = drafts.only(distinct)
    tokens, words = drafts.tokens, drafts.words
    free = tokens >= 0
    free[:, [pin.end - 1 for pin in line.pins]] = False
    flaws = clashes(library, line.beats)[np.arange(len(line.beats)), tokens] + library.penalties[tokens]
    flaws -= bias.tokens[tokens]
    flaws[:, -1] += library.line_end_penalties[tokens[:, -1]]
    merit = library.critic.familiarity(packed(words)) - np.where(free, flaws, 0).sum(axis=1)
    content = np.where(library.content[tokens] & (words != UNKNOWN), words, -1)
    merit += bias.lines(packed(words), tokens[:, -1])
    merit -= _OFTEN_DRAWN * np.log(repeats)
    ordered = np.sort(content, axis=1)
    merit -= _REPEAT * ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)).sum(axis=1)
    merit += _MEANING * (ordered >= 0).sum(axis=1).clip(max=len(line.beats) // 2 - 1)
    for word in line.words if close else ():
        merit += _KEPT_SYLLABLE * len(word.parts) * (words[:, word.end - 1] == number_of(library, word))
    drafts = drafts._replace(merit=merit).only(_best_for_each_ending(words, merit, _PARSED))
    kinds = _kinds(library, drafts.tokens)
    drafts = drafts._replace(kinds=kinds)
    return drafts.only(
        _best_for_each_ending(drafts.words, drafts.merit - grammar.costs(opens=False)[kinds], _PARSED)
    )


def unjudged(library: Library, line: Line, tokens: Array) -> Drafts:
    """The samples in the order drawn, for the plain models."""
    drafts = _drafts(library, tokens, line.pins)
    return drafts._replace(merit=-np.arange(len(tokens), dtype=float))


def original(library: Library, line: Line, drafts: Drafts, max_copy: int, most: int) -> Drafts:
    """The first drafts that obey the limit on copying, up to `most` of them."""
    over = library.copies.exceeds(packed(drafts.words), max_copy)
    if len(line.pins) > max_copy:  # the pins may be a copy by themselves
        pinned = np.isin(np.arange(len(line.beats)), [pin.end - 1 for pin in line.pins])
        for row, words in zip(np.flatnonzero(over), drafts.words[over], strict=True):
            over[row] = copies(library, words[words >= 0].tolist(), pinned[words >= 0].tolist(), max_copy)
    return drafts.only(np.flatnonzero(~over)[:most])


def copies(library: Library, words: Sequence[int], fixed: Sequence[bool], max_copy: int) -> bool:
    """Whether a run over the limit holds a word that was free to be another."""
    spans = library.copies.spans(words, max_copy) if len(words) > max_copy else ()
    return any(not all(fixed[span.start : span.start + span.length]) for span in spans)


def number_of(library: Library, word: Word) -> int:
    return library.corpus.numbers.get(word.plain, UNKNOWN)


def _drafts(library: Library, tokens: Array, given: Sequence[Word]) -> Drafts:
    """Samples with the given words in place of whatever stood in for them."""
    corpus = library.corpus
    tokens = tokens.copy()
    words = np.where(tokens >= 0, corpus.word[tokens], -1)
    endings, echoes = corpus.endings[tokens[:, -1]], corpus.echo[tokens[:, -1]]
    for word in given:
        at, number = word.end - 1, number_of(library, word)
        tokens[words[:, at] != number, at] = closest_token(corpus, word.plain)
        words[:, at] = number
        tokens[:, word.start : at] = words[:, word.start : at] = -1
        if word.end == tokens.shape[1]:
            sound = sound_of(word)
            endings[:], echoes[:] = list(map(sound_number, sound.endings)), sound_number(sound.echo)
    return Drafts(tokens, words, np.zeros(len(tokens)), np.zeros(len(tokens), int), endings, echoes)


def _kinds(library: Library, tokens: Array) -> Array:
    return np.array([grammar.classify("".join(row)) for row in library.letters[tokens].tolist()], int)


def packed(words: Array) -> Array:
    """Each row's words moved to its front."""
    present = words >= 0
    moved = np.full_like(words, -1)
    moved[np.arange(words.shape[1]) < present.sum(axis=1)[:, None]] = words[present]
    return moved


def distinct_rows(words: Array) -> tuple[Array, Array]:
    """Where each distinct row first occurs, and how often it does."""
    rows = np.ascontiguousarray(words).view(f"V{words.itemsize * words.shape[1]}")
    return np.unique(rows.ravel(), return_index=True, return_counts=True)[1:]


def _best_for_each_ending(words: Array, merit: Array, most: int) -> Array:
    """Rows by merit, less a little for each better one with the same last word, to leave rhymes a choice."""
    order = np.lexsort((-merit, words[:, -1]))
    last = words[order, -1]
    rank = np.arange(len(order)) - last.searchsorted(last)
    return order[np.argsort(np.sqrt(rank) - merit[order], kind="stable")[:most]]
