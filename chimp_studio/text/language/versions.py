"""The versions of a stanza that a search keeps, and how they are judged a couplet at a time."""

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import NamedTuple

from chimp_studio.text.language import critic
from chimp_studio.text.language.beam import FULL_STOPS
from chimp_studio.text.language.loading import LanguageModel
from chimp_studio.text.stanzas import marked
from chimp_studio.text.verse import Line, Word

# The weights of the critic's log probabilities, beside a line's score as verse:
_FIT, _SEQUEL = 14.0, 0.7


class WrittenLines(NamedTuple):
    """A line's score as verse, and the entry of its last word unless that is a pin."""

    score: float
    last_entry: int


class Version(NamedTuple):
    """The stanza so far. `written` is by line, and `verdicts` by couplet."""

    lines: tuple[Line, ...]
    written: dict[int, WrittenLines]
    verdicts: dict[int, critic.Verdict]

    @property
    def merit(self) -> float:
        sequels = sum(verdict.sequel for verdict in self.verdicts.values())
        return sum(each.score for each in self.written.values()) + _FIT * self.fit + _SEQUEL * sequels

    @property
    def fit(self) -> float:
        """The log probability that all its couplets are fit to sing."""
        return sum(verdict.fit for verdict in self.verdicts.values())

    @property
    def words(self) -> list[Word]:
        return words_in(self.lines)

    def with_line(self, number: int, line: Line, written: WrittenLines) -> "Version":
        lines = (*self.lines[:number], line, *self.lines[number + 1 :])
        return self._replace(lines=lines, written=self.written | {number: written})

    def rescored(self, number: int, gain: float) -> "Version":
        score, entry = self.written[number]
        return self.with_line(number, self.lines[number], WrittenLines(score + gain, entry))


class CoupletJudge:
    """Has each couplet read as prose, once. `free` numbers the lines that the search writes."""

    def __init__(self, model: LanguageModel, free: Collection[int]) -> None:
        self._model, self._free = model, free
        self._known: dict[critic.JudgedLines, critic.Verdict] = {}

    def ranked(self, versions: Sequence[Version]) -> list[Version]:
        """The versions best first, with a verdict for each couplet that is finished."""
        passages = [self._passages(version) for version in versions]
        new = [*dict.fromkeys(one for each in passages for one in each.values() if one not in self._known)]
        self._known |= zip(new, critic.judge(self._model, new), strict=True)
        return best_first(
            [
                version._replace(verdicts={couplet: self._known[one] for couplet, one in each.items()})
                for version, each in zip(versions, passages, strict=True)
            ]
        )

    def punctuated(self, version: Version) -> list[Line]:
        """Its lines, with a comma between those of a couplet where prose would need one."""
        lines = list(version.lines)
        for first in (2 * couplet for couplet, verdict in version.verdicts.items() if verdict.pauses):
            if first in self._free:
                *words, last = lines[first].words
                lines[first] = lines[first]._replace(words=(*words, marked(last, ",")))
        return lines

    def _passages(self, version: Version) -> dict[int, critic.JudgedLines]:
        unfinished = {n // 2 for n in self._free if n not in version.written}
        couplets = {n // 2 for n in version.written} - unfinished
        return {couplet: self._passage(version.lines, 2 * couplet) for couplet in sorted(couplets)}

    def _passage(self, lines: Sequence[Line], first: int) -> critic.JudgedLines:
        """The musician's sentences may not keep to couplets, so their neighbouring lines are read too."""
        own = [n for n in (first, first + 1) if n < len(lines) and lines[n].complete]
        before, after = own[0] - 1, own[-1] + 1
        runs_in = before >= 0 and lines[before].complete and lines[before].text[-1:] not in FULL_STOPS
        runs_on = after < len(lines) and after not in self._free and lines[after].complete
        return critic.JudgedLines(
            tuple(lines[n].text for n in own),
            lines[before].text if runs_in else "",
            lines[after].text if runs_on else "",
        )


def best_first(versions: Sequence[Version]) -> list[Version]:
    return sorted(versions, key=attrgetter("merit"), reverse=True)


def distinct(versions: Sequence[Version]) -> list[Version]:
    """The first of any that differ only in punctuation."""
    firsts: dict[tuple[str, ...], Version] = {}
    for version in versions:
        firsts.setdefault(tuple(word.plain for word in version.words), version)
    return list(firsts.values())


def words_in(lines: Sequence[Line]) -> list[Word]:
    return [word for line in lines for word in line.words]
