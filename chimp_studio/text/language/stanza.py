"""Writes a verse with the language model, a line at a time and a sentence to a couplet.

Each line is written after several versions of the lines before it, which compete in one beam.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.text import stanzas
from chimp_studio.text.language import lines as constraining
from chimp_studio.text.language import prompts
from chimp_studio.text.language.beam import (
    ANY_END,
    FULL_STOPS,
    PAUSES,
    REPEATED_WORD,
    RUN_ON,
    Beam,
    Hypothesis,
    Widths,
)
from chimp_studio.text.language.copying import CopyLimit, as_given
from chimp_studio.text.language.loading import LanguageModel
from chimp_studio.text.language.lookahead import Lookahead
from chimp_studio.text.language.preferences import Preferences
from chimp_studio.text.language.reading import StanzaReader
from chimp_studio.text.language.rhyming import LineEnding, Rhyming
from chimp_studio.text.language.themes import place_themes
from chimp_studio.text.language.versions import (
    CoupletJudge,
    Version,
    WrittenLines,
    best_first,
    distinct,
    words_in,
)
from chimp_studio.text.model.library import Library
from chimp_studio.text.singing.sounds import LEVELS
from chimp_studio.text.stanzas import Request
from chimp_studio.text.verse import Line, Word

Progress = Callable[[tuple[Line, ...]], object]

# More drafts give fewer forced rhymes, until a stanza takes too long.
_UNRHYMED = Widths(usual=11, before_demand=20, endings=12, alike=0)
_OPENING = Widths(usual=10, before_demand=20, endings=26, alike=1)
_ANSWERING = Widths(usual=14, before_demand=40, endings=20, alike=6)
_KEPT, _KEPT_OPENING = 16, 20  # versions that are judged after a line
_CONTINUED = 1, 8  # versions that go on to a couplet's first line, and to its second
_POOR = np.log(0.45)  # a couplet that is less likely than this to be fit to sing is tried once more
_POOR_AGAIN = np.log(0.2)  # or this, if the one before was; two second tries make a long wait
_OPENINGS_TRIED = 3  # versions whose first words are avoided on that second try
_EFFORTS = (1, 4)  # times as many drafts; the second is for when every line found was a copy
_CONSTRAINTS_KEPT = 8  # lines whose weights are kept; each takes a megabyte
_LIKELIHOOD = 0.4  # its weight once a line is whole; the likeliest lines are seldom the best
# A subject has many good lines, and one likeliest, which every seed would otherwise find.
_OPENINGS_DROPPED = 0.6  # the share of words, drawn by the seed, with which a stanza should not open
_LINE_NOISE = 1.2  # nats, which decide between lines that are about as good


class _LineOrigin(NamedTuple):
    """A version that the next line may follow, with a look-ahead for each way to hold that line's themes."""

    version: Version
    ways: list[Lookahead]
    ending: LineEnding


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
        self._subject = like or prompts.subject_of(request, rng)
        used = request.used
        replaced = () if request.close or like else (request.lines[n] for n in request.asked)
        used += [word.plain for line in replaced for word in line.words if not word.pinned]
        self._preferences = Preferences(model, request.controls, self._subject, used, rng)
        self._constraints = lru_cache(_CONSTRAINTS_KEPT)(
            partial(constraining.constrain, self._preferences, close=request.close)
        )
        free, groups, self.notes = stanzas.plan_rewriting(
            request.lines, request.controls, request.rewrite, self._can_rhyme
        )
        self._free = sorted(free)
        self._themed, notes = place_themes(request, self._free, rng)
        self.notes += notes
        self._kept: dict[int, list[Version]] = {}
        plain = {n: line.plain for n, line in self._themed.items()}
        self._rhyming = Rhyming(self._preferences, request, groups, plain, self._kept, self._constraints)
        self._judge = CoupletJudge(model, self._free)
        self._reader = StanzaReader(
            model.network, prompts.examples(model.network.tokenizer, request.controls.diction)
        )

    def run(self, progress: Progress) -> list[tuple[Line, ...]]:
        """Whole stanzas, best first. `progress` hears the best so far after each line."""
        lines = enumerate(self._request.lines)
        found = [
            Version(tuple(line.bare if n in self._free else as_given(line) for n, line in lines), {}, {})
        ]
        may_retry, retried = not (self._choices or self._request.close), False
        for _, couplet in groupby(self._free, lambda number: number // 2):
            numbers, before = list(couplet), found
            found = self._write_couplet(before, numbers, progress)
            poor = _POOR_AGAIN if retried else _POOR
            if retried := may_retry and found[0].fit - before[0].fit < poor:
                tried = [version.lines[numbers[0]].words[0] for version in found[:_OPENINGS_TRIED]]
                found = self._write_couplet(before, numbers, lambda lines: None, tried)
            progress(self._stanza(found[0]))
        return [self._stanza(version) for version in found]

    def _write_couplet(
        self, found: list[Version], numbers: list[int], progress: Progress, tried: Sequence[Word] = ()
    ) -> list[Version]:
        """All the versions that have been found for it, best first. `tried` is first words to avoid."""
        for number in numbers:
            avoided = tried if number == numbers[0] else ()
            found = self._write_line(found[: _CONTINUED[number % 2]], number, avoided)
            self._kept[number] = best_first([*self._kept.get(number, ()), *found])
            if number != numbers[-1]:
                progress(self._stanza(found[0]))
        return self._kept[numbers[-1]]

    def _write_line(self, versions: Sequence[Version], number: int, avoided: Sequence[Word]) -> list[Version]:
        origins = self._origins(versions, number)
        texts = [self._text_before(origin.version, number) for origin in origins]
        beam, starts = Beam(self._reader.tree, self._preferences, self._limit), []
        for at, context in enumerate(self._reader.read(texts)):
            version, ways, _ = origins[at]
            start = beam.begin(context, words_in(version.lines[:number]), words_in(version.lines[number:]))
            starts.append((start._replace(score=version.merit, origin=at), ways))
        openings = self._preferences.vocabulary.among(word.plain for word in avoided)
        if not (number or self._request.close or self._choices):
            openings |= self._rng.random(len(openings)) < _OPENINGS_DROPPED
        beam.avoid_opening_with(openings)
        ending = origins[0].ending
        widths = _UNRHYMED if ending.weights is None else _OPENING if ending.opens else _ANSWERING
        widths = widths if ending.opens or ending.versions else widths._replace(alike=0)
        for effort in _EFFORTS:
            found = []
            for draft in beam.write(starts, self._marks(number), widths.widened(self._choices, effort)):
                version = self._version(origins[draft.origin], number, draft)
                if not self._limit.broken_in(version.lines):
                    text = version.lines[number].text.rstrip(ANY_END)
                    self._reader.remember(texts[draft.origin] + text, draft.context)
                    luck = 0 if self._request.close else _LINE_NOISE * self._rng.gumbel()
                    found.append(version.rescored(number, luck))
            if found:
                most = max(self._choices, _KEPT_OPENING if ending.opens else _KEPT)
                return self._judge.ranked(distinct(found)[:most])
        raise InputError(
            f"Every line {number + 1} copies over {self._limit.words} words running; allow longer copies."
        )

    def _text_before(self, version: Version, number: int) -> str:
        request = self._request._replace(lines=version.lines)
        return "".join(prompts.before_line(request, self._subject, number, self._preferences.images))

    def _marks(self, number: int) -> str:
        """A couplet ends its sentence, unless it is followed by a line that is there already."""
        lines, following = self._request.lines, number + 1
        if following == len(lines):
            return FULL_STOPS
        if not number % 2:
            return RUN_ON if following in self._free else ANY_END
        return PAUSES if following not in self._free and lines[following].complete else FULL_STOPS

    def _version(self, origin: _LineOrigin, number: int, draft: Hypothesis) -> Version:
        """The stanza with a draft, and with the version of the earlier lines that the draft rhymes with.

        The line's score leaves out what only steered the beam: its origin's merit, and its ending's weight.
        """
        first, _, ending = origin
        stanza = first if ending.choice is None else ending.versions[ending.choice[draft.entry]]
        line = stanza.lines[number]._replace(words=draft.words[-draft.length :])
        meant = self._preferences.content_stems
        repeats = REPEATED_WORD * len(meant(line.words) & (meant(stanza.words) - meant(first.words)))
        steering = ending.weights[draft.entry] if ending.weights is not None else 0
        score = draft.score - first.merit - steering - (1 - _LIKELIHOOD) * draft.likelihood - repeats
        return stanza.with_line(number, line, WrittenLines(score, draft.entry))

    def _origins(self, versions: Sequence[Version], number: int) -> list[_LineOrigin]:
        """Those of the versions that the line can follow, at the best level of rhyme there is."""
        line = self._request.lines[number]
        group = [] if line.ends_pinned else self._rhyming.group_of(number)
        for level in range(LEVELS + 1):
            origins, ways = [], dict[tuple[object, ...], list[Lookahead]]()
            ending = LineEnding()
            for version in versions:
                if group and level < LEVELS and not ending.opens:  # a rhyme opens alike after every version
                    ending = self._rhyming.ending(version, number, level)
                lines = self._themed[number].ways(version.lines[:number])
                key = (*lines, None if ending.weights is None else ending.weights.tobytes())
                if key not in ways:
                    every = (Lookahead(self._constraints(each), ending.weights) for each in lines)
                    ways[key] = [way for way in every if way.possible]
                if ways[key]:
                    origins.append(_LineOrigin(version, ways[key], ending))
            if origins:
                if level and not self._rhyming.ending(versions[0], number, 0).opens:
                    kind = "perfect " * (level < LEVELS)
                    note = f"There is no {kind}rhyme for lines {stanzas.line_numbers(group)}."
                    self.notes += [note] * (note not in self.notes)
                return origins
        raise constraining.refusal(self._preferences, line, number)

    def _can_rhyme(self, line: Line, words: list[Word]) -> bool:
        fits = constraining.rhymes_for(self._preferences.vocabulary, [*map(stanzas.sound_of, words)], 0)
        return Lookahead(self._constraints(line), np.where(fits, 0, -np.inf)).possible

    def _stanza(self, version: Version) -> tuple[Line, ...]:
        """Lines that are yet to be written have only their pins."""
        pairs = enumerate(zip(self._judge.punctuated(version), self._request.lines, strict=True))
        return tuple(stanzas.with_pins_of(new, old) if n in self._free else old for n, (new, old) in pairs)
