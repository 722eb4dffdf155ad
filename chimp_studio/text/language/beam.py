"""Beam search for one line, a word at a time, in which drafts with as many syllables compete."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.text.language.copying import CopyLimit
from chimp_studio.text.language.habits import habits
from chimp_studio.text.language.lookahead import Constraints, Lookahead
from chimp_studio.text.language.network import Context, Tokens, Tree
from chimp_studio.text.language.preferences import Preferences
from chimp_studio.text.language.vocabulary import stem_of
from chimp_studio.text.stanzas import marked, opening
from chimp_studio.text.verse import Word

FULL_STOPS, PAUSES, RUN_ON, ANY_END = ".!?", ",.;!?", ",;\n", ",.;!?\n"
# In nats:
REPEATED_WORD = 8.0
_REPEATED_PAIR = 4.0
_CLICHE = 0.8  # times the log of how often the model was seen to use a pair of words
_SAME_OPENING = 2.5
_AVOIDED = 12.0
# For each better draft that has them, so that the beam keeps several ideas:
_SAME_OPENING_WORDS, _SAME_LAST_WORDS = 0.4, 1.0
_SAME_WAY = 0.8  # to hold a theme; or a late place for it would win, as its cost is yet to come
# A list is the easiest way to fill a line:
_INNER_COMMA = 1.0
_LIST = 4.0  # for each “and” inside a line after the first
_SURPRISING = 6.0  # beyond this a word's cost grows faster, since one forced word spoils a line
_MARGIN = 9.0  # below the best, where nothing more is tried
_FORCED = 1.2  # how much faster
_ENDING = 1.5  # the weight of the model's belief that a line is complete
_WORDS_TRIED = 24  # after each draft
_CONSIDERED = 8  # steps to a place, for each that is taken
_OPENING_WORDS = 2
_SIBLINGS = 8  # the most better drafts that are counted
_OPENINGS = 3  # lines whose first words are remembered
_PIN, _COMMA = -1, -2
_AND = stem_of("and")


class Hypothesis(NamedTuple):
    """`words` are all that is sung so far, and the last `length` of them are the present line's.

    `tags` is the probability of each tag for the last word, and `entry` is its entry unless it is a pin.
    """

    context: Context
    tags: Array
    words: tuple[Word, ...] = ()
    length: int = 0
    score: float = 0.0
    likelihood: float = 0.0  # the part of the score that is the model's own
    stems: tuple[int, ...] = ()
    entry: int = _PIN
    meaning: int = 0  # the stem of the last content word
    origin: int = 0  # which start it comes from


class Widths(NamedTuple):
    """How many drafts the model reads at a place: before a pin, a hint or a rhyme; at the line's end; or
    elsewhere. With `alike`, only so many of the `endings` have the same rhyme.
    """

    usual: int
    before_demand: int
    endings: int
    alike: int

    def widened(self, least: int, times: int) -> "Widths":
        usual, before_demand, endings = (times * max(width, least) for width in self[:3])
        return Widths(usual, before_demand, endings, times * self.alike)


class _Step(NamedTuple):
    """A word or a comma that might follow a draft. Until it is read, `rank` holds a guess at its cost."""

    rank: float
    draft: Hypothesis
    lookahead: Lookahead
    end: int
    entry: int  # or _PIN or _COMMA
    weight: float
    hope: float
    tags: Array


class Beam:
    def __init__(self, tree: Tree, preferences: Preferences, limit: CopyLimit) -> None:
        self._tree, self._preferences, self._limit = tree, preferences, limit
        self._vocabulary, self._chain = preferences.vocabulary, preferences.chain
        self._encode = preferences.model.network.tokenizer.encode
        self._marks = {mark: self._encode(mark)[0] for mark in ANY_END}
        self._avoided: Array | float = 0.0
        self._paused = np.eye(len(self._chain.steps))[self._chain.pause]

    def begin(self, context: Context, words: Sequence[Word], others: Sequence[Word] = ()) -> Hypothesis:
        """A draft after some words, which will not repeat those or the `others`."""
        given = tuple(word._replace(pinned=True) for word in words)
        stems = tuple(stem_of(word.plain) for word in (*others, *words))
        return Hypothesis(context, self._paused, given, stems=stems)

    def avoid_opening_with(self, entries: Array) -> None:
        """Make these entries unlikely as the line's first word."""
        self._avoided = np.float32(_AVOIDED) * entries

    def write(
        self, starts: Sequence[tuple[Hypothesis, Sequence[Lookahead]]], marks: str, widths: Widths
    ) -> list[Hypothesis]:
        """Whole lines that follow a start, keep one of its ways and end in one of `marks`, best first."""
        ways = starts[0][1]
        size, demands = ways[0].constraints.size, {at for way in ways for at in way.demands}
        waiting: list[list[_Step]] = [[] for _ in range(size + 1)]
        taken: list[list[float]] = [[] for _ in range(size + 1)]
        for start, ways in starts:
            for lookahead in ways:
                for step in self._steps(start._replace(length=0, tags=self._paused), lookahead, 0):
                    waiting[step.end].append(step)
        finished, front = [], 0
        while any(waiting):
            front, steps = min(front + 1, size), []
            for place in range(1, front + 1):
                width = widths.before_demand if place in demands else widths.usual
                room = (widths.endings, widths.alike) if place == size else (width, 0)
                steps += self._select(waiting[place], taken[place], *room)
                waiting[place] = []
            for step, draft in self._read(steps):
                if step.end == size:
                    finished.append(self._closed(draft, marks))
                    continue
                for following in self._steps(draft, step.lookahead, step.end):
                    waiting[following.end].append(following)
        return sorted(finished, key=attrgetter("score"), reverse=True)

    def _steps(self, draft: Hypothesis, lookahead: Lookahead, place: int) -> Iterator[_Step]:
        """The likeliest ways on from a draft."""
        constraints, following = lookahead.constraints, draft.context.following
        expected = draft.tags @ self._chain.steps
        if 0 < place < constraints.size - 1 and draft.words[-1].text[-1].isalnum():
            hope = np.log(lookahead.ahead[place, self._chain.pause])
            rank = draft.score + following[self._marks[","]] + hope - _INNER_COMMA
            yield _Step(rank, draft, lookahead, place, _COMMA, -_INNER_COMMA, hope, self._paused)
        if pin := constraints.pins.get(place):
            tags = expected * pin.tags / (expected @ pin.tags)
            hope = np.log(tags @ lookahead.ahead[pin.end])
            first = self._encode(self._spelled(draft, pin.word))[0]
            yield _Step(
                draft.score + _felt(following[first]) + hope, draft, lookahead, pin.end, _PIN, 0, hope, tags
            )
            return
        vocabulary, opens = self._vocabulary, int(not place)
        weights = lookahead.weights(place) - self._avoided if opens else lookahead.weights(place)
        merits = following.take(vocabulary.first_tokens[opens]) + self._preferences.guesses[opens]
        merits += weights
        entries = np.flatnonzero(merits > merits.max() - _MARGIN - REPEATED_WORD / 2)
        entries = entries[np.argsort(-merits[entries], kind="stable")[: _WORDS_TRIED * (2 + 2 * opens)]]
        own = vocabulary.tags[entries] / vocabulary.shares[entries, None] * expected / self._chain.shares
        others = vocabulary.other_tags[entries] @ (expected / self._chain.shares)
        tags, ends = own / own.sum(axis=1, keepdims=True), place + constraints.lengths[entries]
        hopes = np.log((tags * lookahead.ahead[ends]).sum(axis=1))
        extra = weights[entries] - self._repeats(draft, entries)
        # Of two pronunciations, the context must favour this one's parts of speech.
        mine = own.sum(axis=1) * (1 - vocabulary.other_tags[entries].sum(axis=1))
        extra -= _MARGIN * (others > mine)
        ranks = draft.score + _felt(merits[entries] - weights[entries]) + extra + hopes
        for at in np.argsort(-ranks, kind="stable")[:_WORDS_TRIED].tolist():
            yield _Step(
                ranks[at], draft, lookahead, ends[at], int(entries[at]), extra[at], hopes[at], tags[at]
            )

    def _repeats(self, draft: Hypothesis, entries: Array) -> Array:
        vocabulary = self._vocabulary
        stems = vocabulary.stem[entries, None]
        costs = REPEATED_WORD * (stems == draft.stems).any(axis=1) * self._preferences.content[entries]
        if cliches := habits().cliches.get(draft.meaning):
            costs = costs + _CLICHE * np.log([cliches.get(stem, 1) for stem in stems[:, 0].tolist()])
        if draft.length:
            last = draft.stems[-1]
            after = [
                last,
                *(then for first, then in zip(draft.stems, draft.stems[1:], strict=False) if first == last),
            ]
            costs = costs + _LIST * (stems[:, 0] == _AND) * draft.stems[-draft.length :][1:].count(_AND)
            return np.asarray(costs + _REPEATED_PAIR * (stems == after).any(axis=1))
        openings = [stem_of(word.plain) for word in draft.words if not word.start]
        return np.asarray(costs + _SAME_OPENING * (stems == openings[-_OPENINGS:]).sum(axis=1))

    def _select(self, steps: list[_Step], taken: list[float], width: int, alike: int) -> list[_Step]:
        """The best steps to one place. Those that come late, after a comma, must beat most of the others."""
        floor, room = (float(np.median(taken)), width // 3 + 1) if taken else (-np.inf, width)
        steps = sorted((step for step in steps if step.rank > floor), key=attrgetter("rank"), reverse=True)
        steps = steps if alike else steps[: _CONSIDERED * width]
        steps = list(self._thinned(_varied(steps), alike) if alike else _varied(steps))
        chosen: list[_Step] = []
        for start in range(0, len(steps), 2 * width):
            some = steps[start : start + 2 * width]
            runs = [(*step.draft.words[-self._limit.words :], self._word(step)) for step in some]
            for step, copied in zip(some, self._limit.broken_at_end(runs), strict=True):
                if len(chosen) == room or (chosen and step.rank < chosen[0].rank - _MARGIN):
                    taken += [step.rank for step in chosen]
                    return chosen
                if step.entry == _COMMA or not copied:
                    chosen.append(step)
        taken += [step.rank for step in chosen]
        return chosen

    def _thinned(self, steps: Sequence[_Step], alike: int) -> Iterator[_Step]:
        """The first few steps to each rhyme."""
        counts = Counter[int]()
        for step in steps:
            counts[rhyme := self._vocabulary.endings[step.entry, 0]] += 1
            if counts[rhyme] <= alike or step.entry == _PIN:
                yield step

    def _read(self, steps: Sequence[_Step]) -> Iterator[tuple[_Step, Hypothesis]]:
        """Put the steps to the model, all at once."""
        requests = [(step.draft.context, self._tokens(step)) for step in steps]
        for step, (context, chances) in zip(steps, self._tree.extend(requests), strict=True):
            draft, word = step.draft, self._word(step)
            draft = draft._replace(
                context=context,
                tags=step.tags,
                entry=step.entry,
                score=draft.score + _felt(chances.sum()) + step.weight,
                likelihood=draft.likelihood + _felt(chances.sum()),
            )
            if step.entry == _COMMA:
                yield step, draft._replace(words=(*draft.words[:-1], word))
            else:
                stems = (*draft.stems, stem_of(word.plain))
                if step.entry >= 0 and self._preferences.content[step.entry]:
                    draft = draft._replace(meaning=stems[-1])
                yield step, draft._replace(words=(*draft.words, word), length=draft.length + 1, stems=stems)

    def _word(self, step: _Step) -> Word:
        draft, constraints = step.draft, step.lookahead.constraints
        if step.entry == _COMMA:
            return marked(draft.words[-1], ",")
        if step.entry == _PIN:
            word = next(pin.word for pin in constraints.pins.values() if pin.end == step.end)
        else:
            start = int(step.end - constraints.lengths[step.entry])
            word = Word(start, self._vocabulary.parts(step.entry))
        return word if draft.length else opening(word)

    def _tokens(self, step: _Step) -> Tokens:
        if step.entry == _COMMA:
            return (self._marks[","],)
        if step.entry == _PIN:
            return self._encode(self._spelled(step.draft, self._word(step)))
        return self._vocabulary.spelling(step.entry, not step.draft.length)

    def _spelled(self, draft: Hypothesis, word: Word) -> str:
        return " " + word.text if draft.length else opening(word).text

    def _closed(self, draft: Hypothesis, marks: str) -> Hypothesis:
        """The line with its likeliest mark, scored by how sure the model is that it could end there."""
        last = draft.words[-1]
        marks = marks if last.text[-1].isalnum() else "\n"
        chances = draft.context.following[[self._marks[mark] for mark in marks]]
        mark = marks[chances.argmax()].strip()
        words = (*draft.words[:-1], marked(last, mark))
        ending = _ENDING * float(np.logaddexp.reduce(chances))
        return draft._replace(words=words, score=draft.score + ending, likelihood=draft.likelihood + ending)


def _varied(steps: Sequence[_Step]) -> list[_Step]:
    """Steps in order of rank, less a little for each better one that opens or ends in the same way.

    Drafts that end in the same two words would go on in the same way.
    """
    openings, endings, ranks = Counter[tuple[int, ...]](), Counter[tuple[int, int]](), []
    ways, several = Counter[Constraints](), len({step.lookahead.constraints for step in steps}) > 1
    for step in steps:
        draft = step.draft
        opening = draft.origin, *draft.stems[len(draft.stems) - draft.length :][:_OPENING_WORDS]
        ending = draft.stems[-1] if draft.length else 0, step.entry
        cost = _SAME_OPENING_WORDS * min(openings[opening], _SIBLINGS) + _SAME_LAST_WORDS * endings[ending]
        ranks.append(step.rank - cost - _SAME_WAY * ways[step.lookahead.constraints])
        ways[step.lookahead.constraints] += several
        openings[opening] += 1
        endings[ending] += step.entry != _PIN
    return [steps[at] for at in np.argsort(np.negative(ranks), kind="stable")]


def _felt(chance: Any) -> Any:
    """A log probability, made worse where it is very low."""
    return chance + _FORCED * np.minimum(0, chance + _SURPRISING)
