"""What a tune's words, or the hymn metre that waits for them, ask of its notes."""

import numpy as np

from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.protocol import Requests
from chimp_studio.models.studio.melody.stanza import TuneStanza
from chimp_studio.models.studio.stresses import STRESSED, stresses
from chimp_studio.music import Line


class Words:
    """`onsets` are the ticks of the syllables."""

    def __init__(self, stanza: TuneStanza, requests: Requests) -> None:
        self._stanza, self.onsets = stanza, set(requests.syllables(stanza.start, stanza.end))
        for phrase in stanza.score.phrases_within(stanza.start, stanza.end):
            self.onsets.update(phrase.tick - before for before in phrase.syllables or ())
        self._lines = {stanza.line_at(tick) for tick in self.onsets}

    def under(self, tick: int) -> bool:
        """Whether the line at this tick has syllables."""
        return self._stanza.line_at(tick) in self._lines

    def slurred(self, notes: Line) -> list[int]:
        """The notes that carry on the syllable of the note before."""
        return [
            at for at, note in enumerate(notes) if note.start not in self.onsets and self.under(note.start)
        ]

    def important(self, notes: Line) -> Array:
        """For each note, whether it has the stress of a word that matters, in the first verse."""
        found = stresses(self._stanza.score, self._stanza.start, self._stanza.end)
        return np.array([found.get(note.start) == STRESSED for note in notes], float)
