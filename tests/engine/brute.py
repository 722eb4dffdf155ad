"""The models and constraints by their definitions, with every sequence written out."""

import itertools
import math
from collections import Counter
from functools import cache

from chimp_studio.engine.constraints import Accepted, At, MaxCopy, Relation, Total

START = object()


def runs_of(corpus, length):
    return [tuple(line[at : at + length]) for line in corpus for at in range(len(line) - length + 1)]


@cache
def no_goods(corpus, limit):
    return set(runs_of(corpus, limit + 1))


def chain_probability(corpus, order, backoff, anywhere):
    lines = [list(line) if anywhere else [START, *line] for line in corpus]
    counts = Counter(run for n in range(1, order + 2) for run in runs_of(lines, n) if run[-1] is not START)
    totals = Counter(run[:-1] for run in counts.elements())

    @cache
    def following(context, symbol):
        seen = counts[*context, symbol] / max(1, totals[context])
        if not context or not backoff:
            return seen
        share = backoff if totals[context] else 1
        return (1 - share) * seen + share * following(context[1:], symbol)

    @cache
    def probability(sequence):
        if not sequence:
            return 1
        before = sequence[:-1] if anywhere else (START, *sequence[:-1])
        return probability(sequence[:-1]) * following(before[max(0, len(before) - order) :], sequence[-1])

    return probability


def constraint_weight(constraint, sequence, corpus):
    match constraint:
        case At(position, allowed):
            if position >= len(sequence):
                return 0
            return (
                allowed.get(sequence[position], 0)
                if isinstance(allowed, dict)
                else sequence[position] in allowed
            )
        case Relation(first, second, related, key):
            if max(first, second) >= len(sequence):
                return 0
            keys = [(key or (lambda symbol: symbol))(sequence[at]) for at in (first, second)]
            return None not in keys and related(*keys)
        case Total(size, total, fits):
            onsets = list(itertools.accumulate(map(size, sequence), initial=0))
            return onsets[-1] == total and (fits is None or all(map(fits, sequence, onsets)))
        case Accepted(automaton):
            return automaton.accepts(sequence)
        case MaxCopy(limit):
            return no_goods(corpus, limit).isdisjoint(runs_of([sequence], limit + 1))


def solutions(corpus, paired, settings, lengths, constraints, first=None):
    """Every sequence of positive weight. A `paired` corpus is of (hidden, observed) symbols."""

    def side(line, hidden):
        return [symbol[not hidden] for symbol in line] if paired else line

    sides = {hidden: tuple(tuple(side(line, hidden)) for line in corpus) for hidden in (False, True)}
    probability = chain_probability(sides[True], *settings)
    symbols = Counter(itertools.chain(*corpus))
    hidden = Counter(itertools.chain(*sides[True]))
    found = {}
    for length in lengths:
        for sequence in itertools.product(first or symbols, *[symbols] * (length - 1)):
            weight = probability(tuple(side(sequence, True)))
            for constraint in constraints if weight else ():
                line = side(sequence, constraint.hidden)
                weight = weight and weight * constraint_weight(constraint, line, sides[constraint.hidden])
            if weight:
                emitted = math.prod(symbols[pair] / hidden[pair[0]] for pair in sequence) if paired else 1
                found[sequence] = weight * emitted
    return found


def assert_drawn_from(draws, weights):
    counts, total = Counter(map(tuple, draws)), sum(weights.values())
    assert counts.keys() <= weights.keys()
    for sequence, weight in weights.items():
        expected = len(draws) * weight / total
        assert abs(counts[sequence] - expected) < 5 * math.sqrt(expected) + 4
