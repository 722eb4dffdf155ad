"""A typed text and its automaton, as the `automaton` command and the window's panel show them."""

import unicodedata
from bisect import bisect_right
from functools import cached_property

from chimp_studio.engine.construction import construct
from chimp_studio.engine.copies import CopyIndex
from chimp_studio.engine.counting import counting_work
from chimp_studio.engine.diagram import Diagram
from chimp_studio.engine.maxorder import markov_automaton, max_order_automaton
from chimp_studio.engine.trie import Chain
from chimp_studio.errors import InputError

_SPACE = "␣"
_COUNTED = range(1, 9)
_MOST_DRAWN = 80
_MOST_RUNS = 2_000_000  # the text's length times the order or the limit; about three seconds
_MOST_WORK = 1.6e10  # in one count; about four seconds
_TRIAL_LENGTH = 32  # is counted first, to see how fast the counts grow


class TextAutomaton:
    """`unit` is "letters" or "words". With no `max_copy` the automaton is the Markov one."""

    def __init__(self, text: str, unit: str, max_copy: int | None, order: int = 1) -> None:
        self._unit, self._max_copy, self._order = unit, max_copy, order
        self._separator = " " if unit == "words" else ""
        self.symbols = self._split(text)
        if not self.symbols:
            raise InputError(f"The text has no {unit}.")
        size = len(self.symbols)
        # A limit that is longer than the text forbids nothing.
        longest = max(order, max_copy if max_copy and max_copy < size else 0)
        if longest > (most := max(1, _MOST_RUNS // size)):
            raise InputError(
                f"For a text of {size:,} {unit}, the order and the limit can be at most {most:,}."
            )

    @cached_property
    def automaton(self) -> Chain:
        if self._max_copy is None:
            return self._markov
        return max_order_automaton([self.symbols], self._max_copy, self._order)

    def diagrams(self) -> list[Diagram]:
        return construct(self.symbols, self._max_copy, self._order, self._separator)

    def count(self, length: int) -> int:
        """How many sequences of this length are accepted. A count that would take long is refused."""
        if length > _TRIAL_LENGTH:
            step, bits = self.automaton.step, self.automaton.count(_TRIAL_LENGTH).bit_length() / _TRIAL_LENGTH
            most = bisect_right(
                range(1, length + 1), _MOST_WORK, key=lambda n: counting_work(step, n, n * bits)
            )
            if most < length:
                raise InputError(
                    f"This automaton has {len(self.automaton):,} states, so it can be counted only up to a "
                    f"length of {max(most, _TRIAL_LENGTH):,}; a shorter text or a lower limit allows more."
                )
        return self.automaton.count(length)

    def counts(self) -> list[tuple[int, int, int]]:
        """Short lengths, each with how many sequences are accepted without and with the limit."""
        return [(length, self._markov.count(length), self.automaton.count(length)) for length in _COUNTED]

    def verdict(self, attempt: str) -> str:
        """Whether the automaton accepts another text, and why not."""
        symbols = self._split(attempt)
        if self.automaton.accepts(symbols):
            return "Accepted."
        if self._markov.accepts(symbols):
            span = CopyIndex([self.symbols]).spans(symbols, self._max_copy or 0)[0]
            run = self._separator.join(symbols[span.start : span.start + span.length])
            return f"Rejected: “{run}” copies {span.length} {self._unit} in a row."
        runs = (symbols[max(0, end - self._order) : end + 1] for end in range(len(symbols)))
        unseen = next(run for run in runs if not self._markov.accepts(run))
        return f"Rejected: “{self._separator.join(unseen)}” is not in the text."

    @cached_property
    def _markov(self) -> Chain:
        return markov_automaton([self.symbols], self._order)

    def _split(self, text: str) -> list[str]:
        words = unicodedata.normalize("NFC", text).split()
        return words if self._unit == "words" else list(_SPACE.join(words))


def panel_contents(
    text: str, unit: str, max_copy: int, attempt: str
) -> tuple[list[Diagram], list[tuple[int, int, int]], str]:
    """All that the panel shows, in one job."""
    typed = TextAutomaton(text, unit, max_copy)
    if len(typed.symbols) > _MOST_DRAWN:
        raise InputError(f"Up to {_MOST_DRAWN} {unit} can be drawn, and this text has {len(typed.symbols)}.")
    return typed.diagrams(), typed.counts(), typed.verdict(attempt) if attempt.strip() else ""
