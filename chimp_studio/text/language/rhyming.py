"""What a line's last word must do for its rhyme.

A line that opens a rhyme is written with many endings. Its partner may rhyme with any of them, and so has
room to say something natural; the stanza then takes the version that was answered.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.text.language import lines as constraining
from chimp_studio.text.language.beam import REPEATED_WORD
from chimp_studio.text.language.lookahead import Constraints
from chimp_studio.text.language.preferences import Preferences
from chimp_studio.text.language.themes import held
from chimp_studio.text.language.versions import Version, words_in
from chimp_studio.text.model.corpus import sound_number
from chimp_studio.text.stanzas import Request
from chimp_studio.text.verse import Line

_MISMATCH = 3.0  # nats, for a couplet whose lines were not written for each other


class LineEnding(NamedTuple):
    """What a line's last word adds to its log weight.

    If it may answer any of several `versions` of the stanza, `choice[entry]` says which.
    """

    weights: Array | None = None
    opens: bool = False
    versions: Sequence[Version] = ()
    choice: Array | None = None


class Rhyming(NamedTuple):
    """`groups` numbers the lines that rhyme together, and `free` has those that are being written.

    `kept` has the versions that were left after each line.
    """

    preferences: Preferences
    request: Request
    groups: list[list[int]]
    free: Mapping[int, Line]
    kept: Mapping[int, Sequence[Version]]
    constraints: Callable[[Line], Constraints]

    def group_of(self, number: int) -> list[int]:
        return next((group for group in self.groups if number in group), [])

    def ending(self, stanza: Version, number: int, level: int) -> LineEnding:
        """At a level of `Sound.endings`."""
        group = self.group_of(number)
        open_ended = [n for n in group if n in self.free and not self.request.lines[n].ends_pinned]
        settled = [n for n in group if n < number or n not in open_ended]
        if not settled:
            partners = [self.constraints(self.free[n]) for n in open_ended[1:]]
            return LineEnding(constraining.openings(self.preferences, partners, level), opens=True)
        if len(settled) > 1 or settled[0] not in open_ended:
            return LineEnding(np.where(self._answers(stanza, settled, level), np.float32(0), -np.inf))
        later = self.preferences.content_stems(words_in(stanza.lines[(settled[0] | 1) + 1 :]))
        others = (self._exchanged(stanza, other, settled[0], later) for other in self.kept[settled[0]])
        themes = [*held(stanza.lines, self.request.controls.themes)]
        versions = [stanza, *(other for other in others if len(held(other.lines, themes)) == len(themes))]
        weights = np.full(len(self.preferences.weights), -np.inf, np.float32)
        choice = np.zeros(len(weights), int)
        for at, version in enumerate(versions):
            gain = version.merit - stanza.merit
            better = self._answers(version, settled, level) & (weights < gain)
            weights[better], choice[better] = gain, at
        return LineEnding(weights, versions=versions, choice=choice)

    def _exchanged(self, stanza: Version, other: Version, opener: int, later: set[int]) -> Version:
        """The stanza with another version's opening line, and its whole couplet where the rhymes allow.

        `later` is the stems of the words after that couplet, which it should not repeat.
        """
        mate, couplet, meant = opener ^ 1, opener // 2, self.preferences.content_stems
        stanza = stanza.with_line(opener, other.lines[opener], other.written[opener])
        if mate in other.written and not self.group_of(mate):
            stanza = stanza.with_line(mate, other.lines[mate], other.written[mate])
        own = slice(2 * couplet, 2 * couplet + 2)
        if stanza.lines[own] == other.lines[own]:
            judged = {n: verdict for n, verdict in other.verdicts.items() if n == couplet}
            stanza = stanza._replace(verdicts=stanza.verdicts | judged)
        else:
            stanza = stanza.rescored(opener, -_MISMATCH)
        return stanza.rescored(opener, -REPEATED_WORD * len(meant(words_in(stanza.lines[own])) & later))

    def _answers(self, stanza: Version, partners: list[int], level: int) -> Array:
        """Which entries rhyme with some lines, and echo none. A pin sets the rhyme if there is one."""
        vocabulary, sounds = self.preferences.vocabulary, []
        for n in sorted(partners, key=lambda n: not self.request.lines[n].ends_pinned):
            if n in stanza.written and (entry := stanza.written[n].last_entry) >= 0:
                sounds.append((vocabulary.endings[entry, level], vocabulary.echo[entry]))
            else:
                sound = constraining.last_sound(stanza.lines[n].words)
                sounds.append((sound_number(sound.endings[level]), sound_number(sound.echo)))
        return constraining.answers(vocabulary, sounds[0][0], [echo for _, echo in sounds], level)
