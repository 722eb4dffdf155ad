"""Words that could take one place in a stanza, judged by what comes both before and after them."""

from itertools import takewhile

import numpy as np

from chimp_studio.text.language import lines as constraining
from chimp_studio.text.language import prompts
from chimp_studio.text.language.loading import LanguageModel
from chimp_studio.text.language.lookahead import Lookahead
from chimp_studio.text.language.preferences import Preferences
from chimp_studio.text.model.library import Library
from chimp_studio.text.stanzas import Request, opening
from chimp_studio.text.verse import Suggestion, Word, rhyme_groups

_CANDIDATES = 12  # words that are put to the model
_TOKENS_AFTER = 3
_REPEATED = 6.0  # nats, for a word that the stanza has already
_SYNTAX = 1.5  # the weight of the look-ahead in choosing the candidates, which cannot see the words after


def alternatives(
    model: LanguageModel, library: Library, request: Request, number: int, at: int
) -> list[Suggestion]:
    """The words that could begin on syllable `at` of a line, in place of any there, likeliest first."""
    lines, line, tokenizer = request.lines, request.lines[number], model.network.tokenizer
    present = next((word for word in line.words if word.start <= at < word.end), None)
    at = present.start if present else at
    others = tuple(word._replace(pinned=True) for word in line.words if word is not present)
    left, right = [word for word in others if word.end <= at], [word for word in others if word.start > at]
    subject = prompts.subject_of(request._replace(close=True), np.random.default_rng(0))
    preferences = Preferences(model, request.controls, subject)
    vocabulary, constraints = (
        preferences.vocabulary,
        constraining.constrain(preferences, line._replace(words=others)),
    )

    group = next((group for group in rhyme_groups(request.controls.rhyme, len(lines)) if number in group), [])
    partners = [constraining.last_sound(lines[n].words) for n in group if n != number and lines[n].complete]
    lookahead = Lookahead(constraints)
    if partners and not (right and right[-1].end == len(line.beats)):
        rhyming = Lookahead(
            constraints, np.where(constraining.rhymes_for(vocabulary, partners, 0), 0, -np.inf)
        )
        lookahead = rhyming if np.isfinite(rhyming.weights(at)).any() else lookahead
    sung = [word.plain for each in lines for word in each.words]
    weights = lookahead.weights(at) - _REPEATED * (vocabulary.among(sung) & preferences.content)
    if present:
        weights[(vocabulary.syllables != len(present.parts)) | vocabulary.among([present.plain])] = -np.inf
    entries = np.flatnonzero(weights > -np.inf)
    ahead = lookahead.ahead[at + vocabulary.syllables[entries]]
    hopes = np.log((vocabulary.tags[entries] * ahead).sum(axis=1) / vocabulary.shares[entries])

    if sum(len(word.parts) for word in left) < at:  # the model cannot read across a gap
        merits = weights[entries] + hopes + np.log(vocabulary.shares[entries]) / 2
        best = np.argsort(-merits)[:_CANDIDATES]
        return _ranked([vocabulary.parts(entry) for entry in entries[best]], merits[best])
    texts = prompts.before_line(request, subject, number)
    parts = [*prompts.examples(tokenizer, request.controls.diction), *map(tokenizer.encode, texts)]
    tree, context = model.network.start([*parts, tokenizer.encode(_text(left))] if left else parts)
    opens = int(not left)
    guesses = context.following[vocabulary.first_tokens[opens, entries]] + preferences.guesses[opens, entries]
    entries = entries[np.argsort(-guesses - weights[entries] - _SYNTAX * hopes)[: 4 * _CANDIDATES]]
    before = [word for each in lines[:number] for word in each.words] + left
    after = right + [word for each in lines[number + 1 :] for word in each.words]
    fresh = {
        vocabulary.parts(entry): entry
        for entry in entries.tolist()[::-1]
        if not _copies(library, before, str(vocabulary.words[entry]), after, request.max_copy)
    }
    chosen = sorted(fresh.values(), key=entries.tolist().index)[:_CANDIDATES]
    if not chosen:
        return []
    sequel = tokenizer.encode(_sequel(request, number, present))[:_TOKENS_AFTER]
    read = tree.extend([(context, vocabulary.spelling(entry, not left) + sequel) for entry in chosen])
    words = [Word(at, vocabulary.parts(entry)) for entry in chosen]
    merits = np.array([chances.sum() for _, chances in read]) + weights[chosen]
    return _ranked([(word if left else opening(word)).parts for word in words], merits)


def _sequel(request: Request, number: int, present: Word | None) -> str:
    """The text that follows a word, as far as the next gap."""
    if not present:
        return ""
    line, text = request.lines[number], present.text[len(present.text.rstrip(",.;:!?")) :]
    end = present.end
    for word in line.words:
        if word.start == end:
            text, end = f"{text} {word.text}", word.end
    following = takewhile(lambda each: each.complete, request.lines[number + 1 : number + 2])
    return text + ("\n" + "".join(each.text for each in following) if end == len(line.beats) else "")


def _copies(library: Library, before: list[Word], word: str, after: list[Word], limit: int) -> bool:
    words = [*(each.plain for each in before[-limit:]), word, *(each.plain for each in after[:limit])]
    return bool(
        library.copies.exceeds(np.array([[library.corpus.numbers.get(w, -1) for w in words]]), limit)[0]
    )


def _text(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def _ranked(words: list[tuple[str, ...]], merits: np.ndarray) -> list[Suggestion]:
    shares = np.exp(merits - np.logaddexp.reduce(merits)) if words else merits
    return [Suggestion(words[at], float(shares[at])) for at in np.argsort(-shares, kind="stable")]
