"""Writes a verse with the language model, a line at a time.

A line that opens a rhyme is written with many endings. Its partner may rhyme with any of them, and so has
room to say something natural; the first line then takes the ending that was answered.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.errors import InputError
from chimp_studio.text import stanzas
from chimp_studio.text.language import fluency, prompts
from chimp_studio.text.language import lines as constraining
from chimp_studio.text.language.beam import ANY_END, FULL_STOPS, PAUSES, REPEATED_WORD, Beam, Hypothesis
from chimp_studio.text.language.copying import CopyLimit, as_given
from chimp_studio.text.language.loading import LanguageModel
from chimp_studio.text.language.lookahead import Lookahead
from chimp_studio.text.language.preferences import Preferences
from chimp_studio.text.model.corpus import sound_number
from chimp_studio.text.model.library import Library
from chimp_studio.text.singing.sounds import LEVELS
from chimp_studio.text.stanzas import Request
from chimp_studio.text.verse import Line, Word

Progress = Callable[[tuple[Line, ...]], object]


class _Breadth(NamedTuple):
    """How many drafts the model reads. More give fewer forced rhymes, until a stanza takes too long."""

    syllable: int
    endings: int
    alike: int  # endings with the same rhyme, or 0 for any number
    judged: int  # whole lines that are read again as prose


_UNRHYMED, _OPENING, _ANSWERING = _Breadth(8, 6, 0, 5), _Breadth(16, 28, 1, 18), _Breadth(26, 26, 6, 12)
_EFFORTS = (1, 4)  # times as many drafts; the second is for when every line found was a copy
_KEPT = 8  # lines whose weights are kept; each takes a megabyte
_FIRST_LINE_NOISE = 1.5  # nats; a subject has many good first lines, and one likeliest
_PAUSE = 0.5  # the weight of how readily prose would pause where a couplet ends
_RUNS_ON = np.log(0.05)  # a line after which prose is less likely than this to pause has no comma


class _Version(NamedTuple):
    """The stanza so far. `ends` has the entry of each written line's last word, unless that is a pin."""

    lines: tuple[Line, ...]
    ends: dict[int, int]
    merit: float = 0.0

    def with_line(self, number: int, line: Line, entry: int, merit: float) -> "_Version":
        lines = (*self.lines[:number], line, *self.lines[number + 1 :])
        return _Version(lines, self.ends | {number: entry}, merit)


class _Ending(NamedTuple):
    """What a line's last word must add to its log weight, and the earlier line that depends on that word.

    `choice[entry]` says which version of line `opener` the entry answers.
    """

    weights: Array | None = None
    opens: bool = False
    opener: int | None = None
    choice: Array | None = None


class StanzaSearch:
    """With `choices`, the search is wider, and ends with about so many stanzas.

    `like` is a text whose subject the words should follow, in place of the request's.
    """

    def __init__(
        self,
        model: LanguageModel,
        library: Library,
        request: Request,
        rng: np.random.Generator,
        choices: int = 0,
        like: str = "",
    ) -> None:
        self._request, self._choices, self._rng = request, choices, rng
        self._limit = CopyLimit(library, request.max_copy)
        self._subject = prompts.subject_of(request, rng)
        used = request.used
        replaced = () if request.close or like else (request.lines[n] for n in request.asked)
        used += [word.plain for line in replaced for word in line.words if not word.pinned]
        self._preferences = Preferences(model, request.controls, like or self._subject, used, rng)
        # Several drafts of one line should differ, and would not if all were told what to mention.
        self._images = [] if choices else self._preferences.images
        if like:
            self._images = self._preferences.named
        self._constraints = lru_cache(_KEPT)(
            partial(constraining.constrain, self._preferences, close=request.close)
        )
        free, self._groups, self.notes = stanzas.plan_rewriting(
            request.lines, request.controls, request.rewrite, self._can_rhyme
        )
        self._free = sorted(free)
        self._ways, notes = constraining.place_themes(request, self._free, rng)
        self.notes += notes
        self._versions: dict[int, list[_Version]] = {}  # as each line was written, best first

    def run(self, progress: Progress) -> list[tuple[Line, ...]]:
        """Whole stanzas, best first. `progress` hears the best so far after each line."""
        lines = enumerate(self._request.lines)
        found = [_Version(tuple(line.bare if n in self._free else as_given(line) for n, line in lines), {})]
        for number in self._free:
            found = self._versions[number] = self._write_line(found[0], number)
            progress(self._stanza(found[0]))
        return [self._stanza(version) for version in found]

    def _write_line(self, stanza: _Version, number: int) -> list[_Version]:
        network, lines = self._preferences.model.network, stanza.lines
        ways, ending = self._look_ahead(stanza, number)
        request = self._request._replace(lines=lines)
        prompt = prompts.for_line(network.tokenizer, request, self._subject, number, self._images)
        tree, context = network.start(prompt)
        beam = Beam(tree, self._preferences, self._limit)
        start = beam.begin(context, _words(lines[:number]), _words(lines[number:]))
        marks = FULL_STOPS if prompts.ends_quatrain(number, len(lines)) else PAUSES if number % 2 else ANY_END
        breadth = _UNRHYMED if ending.weights is None else _OPENING if ending.opens else _ANSWERING
        if not number and not self._request.close:
            beam.open_by_chance(self._rng)
        alike = breadth.alike * (ending.opens or ending.opener is not None)
        for effort in _EFFORTS:
            width, endings = (effort * max(n, self._choices) for n in (breadth.syllable, breadth.endings))
            drafts = beam.write(start, ways, marks, width, endings, alike * effort)
            versions = [self._version(stanza, number, draft, ending) for draft in drafts]
            if versions := [version for version in versions if not self._limit.broken_in(version.lines)]:
                most = max(self._choices, breadth.judged)
                return self._judged(_best_first(versions)[:most], number, ending.opener, marks == ANY_END)
        raise InputError(
            f"Every line {number + 1} copies over {self._limit.words} words running; allow longer copies."
        )

    def _version(self, stanza: _Version, number: int, draft: Hypothesis, ending: _Ending) -> _Version:
        """The stanza with a draft, and with the version of an earlier line that the draft rhymes with."""
        line, merit = stanza.lines[number]._replace(words=draft.words[-draft.length :]), draft.score
        stanza = stanza.with_line(number, line, draft.entry, merit)
        if (opener := ending.opener) is None or ending.choice is None:
            return stanza
        earlier = self._versions[opener][ending.choice[draft.entry]]
        meant = self._preferences.content_stems
        new = meant(earlier.lines[opener].words) - meant(stanza.lines[opener].words)
        merit -= REPEATED_WORD * len(new & meant(_words(stanza.lines)))
        return stanza.with_line(opener, earlier.lines[opener], earlier.ends[opener], merit)

    def _judged(
        self, versions: list[_Version], number: int, opener: int | None, runs_on: bool
    ) -> list[_Version]:
        """The versions in a better order, once the line has been read between its neighbours."""
        lines = versions[0].lines
        before = range(max(0, number - 1) if opener is None else opener, number)
        before_read = [n for n in before if lines[n].complete]
        after = [n for n in range(number + 1, len(lines))[:1] if n not in self._free and lines[n].complete]
        passages = [[each.lines[n].words for n in (*before_read, number, *after)] for each in versions]
        verdicts = fluency.judge(self._preferences, passages, given=len(before_read[:1]))
        judged = []
        for version, (merit, pause) in zip(versions, verdicts, strict=True):
            line = version.lines[number]
            if not after and not runs_on:
                merit += _PAUSE * pause
            elif not after and pause < _RUNS_ON and not line.ends_pinned:
                line = line._replace(words=(*line.words[:-1], stanzas.unmarked(line.words[-1])))
            if not number and not self._request.close:
                merit += _FIRST_LINE_NOISE * self._rng.gumbel()
            judged.append(version.with_line(number, line, version.ends[number], version.merit + merit))
        return _best_first(judged)

    def _look_ahead(self, stanza: _Version, number: int) -> tuple[list[Lookahead], _Ending]:
        """A look-ahead for each way to hold the line's themes, at the best level of rhyme there is."""
        line = self._request.lines[number]
        group = next((group for group in self._groups if number in group and not line.ends_pinned), [])
        for level in range(LEVELS + 1):
            ending = self._ending(stanza, number, group, level) if group and level < LEVELS else _Ending()
            ways = [Lookahead(self._constraints(way), ending.weights) for way in self._ways[number]]
            if ways := [way for way in ways if way.possible]:
                if level and not self._ending(stanza, number, group, 0).opens:
                    kind = "perfect " * (level < LEVELS)
                    note = f"There is no {kind}rhyme for lines {stanzas.line_numbers(group)}."
                    self.notes += [note] * (note not in self.notes)
                return ways, ending
        raise constraining.refusal(self._preferences, line, number)

    def _ending(self, stanza: _Version, number: int, group: list[int], level: int) -> _Ending:
        lines = self._request.lines
        open_ended = [n for n in group if n in self._free and not lines[n].ends_pinned]
        settled = [n for n in group if n < number or n not in open_ended]
        if not settled:
            partners = [self._constraints(self._ways[n][0]) for n in open_ended[1:]]
            return _Ending(constraining.openings(self._preferences, partners, level), opens=True)
        if len(settled) > 1 or settled[0] not in open_ended:
            return _Ending(np.where(self._answers(stanza, settled, level), np.float32(0), -np.inf))
        versions = self._versions[settled[0]]
        weights = np.array(
            [
                np.where(
                    self._answers(each, settled, level), np.float32(each.merit - versions[0].merit), -np.inf
                )
                for each in versions
            ]
        )
        return _Ending(weights.max(axis=0), opener=settled[0], choice=weights.argmax(axis=0))

    def _answers(self, stanza: _Version, partners: list[int], level: int) -> Array:
        """Which entries rhyme with some lines, and echo none. A pin sets the rhyme if there is one."""
        lines, vocabulary, sounds = self._request.lines, self._preferences.vocabulary, []
        for n in sorted(partners, key=lambda n: not lines[n].ends_pinned):
            if n in stanza.ends and not lines[n].ends_pinned:
                sounds.append((vocabulary.endings[stanza.ends[n], level], vocabulary.echo[stanza.ends[n]]))
            else:
                sound = constraining.last_sound(stanza.lines[n].words)
                sounds.append((sound_number(sound.endings[level]), sound_number(sound.echo)))
        return constraining.answers(vocabulary, sounds[0][0], [echo for _, echo in sounds], level)

    def _can_rhyme(self, line: Line, words: list[Word]) -> bool:
        fits = constraining.rhymes_for(self._preferences.vocabulary, [*map(stanzas.sound_of, words)], 0)
        return Lookahead(self._constraints(line), np.where(fits, 0, -np.inf)).possible

    def _stanza(self, version: _Version) -> tuple[Line, ...]:
        """Lines that are yet to be written have only their pins."""
        pairs = enumerate(zip(version.lines, self._request.lines, strict=True))
        return tuple(stanzas.with_pins_of(new, old) if n in self._free else old for n, (new, old) in pairs)


def _words(lines: Sequence[Line]) -> list[Word]:
    return [word for line in lines for word in line.words]


def _best_first(versions: list[_Version]) -> list[_Version]:
    return sorted(versions, key=attrgetter("merit"), reverse=True)
