"""The steps by which the max-order automaton of one sequence is built, each as a diagram."""

from collections.abc import Container, Hashable, Sequence

import numpy as np

from chimp_studio.engine.automata import DEAD
from chimp_studio.engine.diagram import Diagram, Edge, Node
from chimp_studio.engine.maxorder import markov_automaton, max_order_automaton
from chimp_studio.engine.trie import Chain
from chimp_studio.errors import InputError

MOST_EDGES = 100_000

Arc = tuple[tuple, Hashable, tuple]  # states are named by their contexts


def construct(
    sequence: Sequence[Hashable], max_copy: int | None, order: int = 1, separator: str = ""
) -> list[Diagram]:
    """The Markov automaton and, given a limit, the trie of no-goods, its cross-prefix edges and the result.

    A state's label is its symbols with `separator` between them.
    """
    markov = _arcs(markov_automaton([sequence], order))
    diagrams = [_diagram("1-markov", "Markov automaton", markov, separator)]
    if max_copy is None:
        return diagrams
    chain = max_order_automaton([sequence], max_copy, order)
    result = _arcs(chain)
    dead = np.flatnonzero(chain.targets == DEAD)
    no_goods = [(*chain.context(chain.sources[arc]), chain.symbols[chain.letters[arc]]) for arc in dead]
    prefixes = dict.fromkeys(run[:length] for run in no_goods for length in range(1, len(run) + 1))
    trie: list[Arc] = [(prefix[:-1], prefix[-1], prefix) for prefix in prefixes]
    cross = [arc for arc in result if arc[0] in prefixes and _kind(arc, prefixes) == "cross"]
    for name, title, arcs in (
        ("2-trie", "Trie of no-goods", trie),
        ("3-cross-prefix", "Cross-prefix edges", trie + cross),
        ("4-max-order", "Max-order automaton", result),
    ):
        diagrams.append(_diagram(name, title, arcs, separator, prefixes, max_copy))
    return diagrams


def _arcs(chain: Chain) -> list[Arc]:
    states = np.arange(len(chain))
    if chain.most_arcs(states).sum() > MOST_EDGES or chain.memory * len(chain) > 10 * MOST_EDGES:
        raise InputError("That automaton is too large to draw; use a shorter text or a lower limit.")
    contexts = [chain.context(state) for state in range(len(chain))]
    arcs = sorted(np.array(chain.expand(states)[:3]).T.tolist())
    return [(contexts[source], chain.symbols[letter], contexts[target]) for source, letter, target in arcs]


def _kind(arc: Arc, prefixes: Container[tuple]) -> str:
    source, _, target = arc
    if len(target) > len(source):
        return "trie"
    return "cross" if len(target) > 1 and target in prefixes else "markov"


def _diagram(
    name: str,
    title: str,
    arcs: list[Arc],
    separator: str,
    prefixes: Container[tuple] = (),
    max_copy: float = np.inf,
) -> Diagram:
    contexts = dict.fromkeys([(), *(target for _, _, target in arcs)])
    numbers = {context: number for number, context in enumerate(contexts)}
    nodes = (Node(separator.join(map(str, run)) or "ε", len(run), len(run) > max_copy) for run in contexts)
    edges = (Edge(numbers[arc[0]], numbers[arc[2]], str(arc[1]), _kind(arc, prefixes)) for arc in arcs)
    return Diagram(name, title, tuple(nodes), tuple(edges))
