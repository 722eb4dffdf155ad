"""The tracks that a choir learns a piece from. All keep the same time, so one can switch among them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from chimp_studio.document.mixer import ChannelStrip, Mixer
from chimp_studio.document.project import Project
from chimp_studio.music import Score
from chimp_studio.music.choir import KEYBOARD
from chimp_studio.music.performance import performance
from chimp_studio.playback.instruments import RATE, Samples
from chimp_studio.playback.rendering import Prelude, render
from chimp_studio.playback.sender import HeldNote

ALONE, LEFT_OUT = "alone", "left out"
BALANCES = ("forward", ALONE, LEFT_OUT)
# Seconds: each voice's starting note, then the listener's own, then a breath before the count-in.
_EACH_NOTE, _OWN_NOTE, _SILENCE = 0.6, 1.2, 0.5


class Track(NamedTuple):
    """The full choir has no `voice` and no `balance`."""

    name: str
    voice: int | None = None
    balance: str = ""


def tracks(score: Score) -> list[Track]:
    """For each voice that has notes, and then for all."""
    parts = [
        Track(f"{score.choir[voice].title} {balance}", voice, balance)
        for voice in _singing_voices(score)
        for balance in BALANCES
    ]
    return [*parts, Track("Full choir")]


def verses(project: Project) -> tuple[int, ...]:
    """Whatever the sound, the piece is heard once for each verse."""
    return replace(project.mixer.singing, syllables="words").verses(performance(project.score).score)


def record(project: Project) -> list[Iterator[Samples]]:
    """Each track's sound, a second at a time. Read them side by side, and no line is sung twice."""
    from chimp_studio.singing.renderer import Renderer

    renderer = Renderer()
    return [
        _by_seconds(
            render(
                replace(project, mixer=_mixer(project.mixer, track)),
                verses=verses(project),
                prelude=_starting_notes(project.score, track.voice),
                count_in=True,
                renderer=renderer,
            )
        )
        for track in tracks(project.score)
    ]


def _singing_voices(score: Score) -> list[int]:
    return [at for at, voice in enumerate(score.choir) if voice.role != KEYBOARD and score.sounding(at)]


def _mixer(mixer: Mixer, track: Track) -> Mixer:
    """The sounds and their places are the musician's, but not the balance."""
    mixer = mixer.changed(volume=ChannelStrip(0).volume, mute=False, solo=False)
    if track.voice is None:
        return mixer
    if track.balance == LEFT_OUT:
        return mixer.changed([track.voice], mute=True)
    mixer = mixer.for_rehearsal(track.voice)
    return (
        mixer.changed([track.voice], solo=True).with_singing(soloists=True)
        if track.balance == ALONE
        else mixer
    )


def _starting_notes(score: Score, own: int | None) -> Prelude:
    """From the lowest voice up, as a choir is given them."""
    notes = [
        HeldNote(voice, score.sounding(voice)[0].pitch, True) for voice in reversed(_singing_voices(score))
    ]
    last = [note for note in notes if own in (None, note.voice)]
    return [*(([note], _EACH_NOTE) for note in notes), (last, _OWN_NOTE), ([], _SILENCE)]


def _by_seconds(blocks: Iterable[Samples]) -> Iterator[Samples]:
    rest = np.zeros((0, 2), np.float32)
    for block in blocks:
        rest = np.concatenate([rest, block])
        while len(rest) >= RATE:
            yield rest[:RATE]
            rest = rest[RATE:]
    yield rest
