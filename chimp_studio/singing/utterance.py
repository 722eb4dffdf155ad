"""A spoken line made ready for singing: its frames, and the part of them that each syllable takes."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from chimp_studio.singing.analysis import FRAME_RATE, HERTZ, analyse
from chimp_studio.singing.phones import SONORANTS, Text
from chimp_studio.singing.speech import Speech

_FORMANT_BAND = (HERTZ > 250) & (HERTZ < 3500)
_VOWEL_FLOOR = 0.04  # of the power of the vowel's loudest frame
_REACH = 5  # frames by which the voice's own marks may be wrong
_SHORTEST_VOWEL = 2  # frames
_PAUSE_POWER = 1e-3  # beside a vowel's
_STOPS, _CLOSURE = "pbtdkɡ", 6  # the frames of silence that each may keep
_UNVOICED_WEIGHT = 0.02  # of a frame's loudness, in finding the vowels


class Utterance(NamedTuple):
    """`marks[syllable]` holds the frames at which its onset, vowel and coda begin, and at which it ends."""

    envelope: np.ndarray
    voicing: np.ndarray
    marks: np.ndarray


def prepare(text: Text, speech: Speech) -> Utterance:
    envelope, voicing = analyse(speech.samples)
    loudness = np.exp(2 * envelope[:, _FORMANT_BAND]).sum(axis=1) * (_UNVOICED_WEIGHT + voicing)
    marks = _syllables(text, np.rint(speech.marks * FRAME_RATE).astype(int), loudness)
    for start, end in np.rint(speech.sonorants * FRAME_RATE).astype(int):
        voicing[start:end] = 1
    for start, end in np.rint(speech.voiceless * FRAME_RATE).astype(int):
        voicing[start:end] = 0
    for _, start, end, _ in marks:
        voicing[start : end + 1] = 1
        # What flickers for a moment in speech would waver for a second in song.
        vowel = envelope[start:end]
        for _ in range(3):
            vowel[1:-1] = (vowel[:-2] + 2 * vowel[1:-1] + vowel[2:]) / 4
    kept = _without_pauses(text, envelope, marks)
    places = np.minimum(np.append(0, kept.cumsum())[marks], kept.sum() - 1)
    return Utterance(envelope[kept].astype(np.float16), voicing[kept], places)


def joined(parts: Sequence[Utterance]) -> Utterance:
    envelopes, voicings, marks = zip(*parts, strict=True)
    starts = accumulate(map(len, voicings), initial=0)
    shifted = [each + start for each, start in zip(marks, starts, strict=False)]
    return Utterance(np.concatenate(envelopes), np.concatenate(voicings), np.concatenate(shifted))


def _without_pauses(text: Text, envelope: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Which frames to keep. A speaker pauses between words, and a singer only to close for a p, t or k."""
    power = np.exp(2 * envelope).sum(axis=1)
    usual = np.median(power[(marks[:, 1] + marks[:, 2]) // 2])
    kept = np.ones(len(power), bool)
    for (before, after), start, end in zip(pairwise(text), marks[:-1, 2] + 1, marks[1:, 1], strict=True):
        silent = start + np.flatnonzero(power[start:end] < _PAUSE_POWER * usual)
        stops = sum(phone[0] in _STOPS for phone in before.coda + after.onset)
        kept[silent] = False
        spared = np.linspace(0, len(silent), min(len(silent), _CLOSURE * stops), endpoint=False)
        kept[silent[spared.astype(int)]] = True
    return kept


def _syllables(text: Text, marks: np.ndarray, loudness: np.ndarray) -> np.ndarray:
    """Trim each vowel to its loud part, and give all that lies between two vowels to one or the other."""
    last = len(loudness) - 1
    for at, syllable in enumerate(text):
        before = syllable.onset[-1:] or (text[at - 1].coda[-1:] if at else ("",))
        after = syllable.coda[:1] or (text[at + 1].onset[:1] if at + 1 < len(text) else ("",))
        # Loudness does not tell a vowel from another, or from a sonorant, so there the mark stands.
        early, late = (_REACH * bool(side and side[0] not in SONORANTS) for side in (before, after))
        floor = marks[at - 1, 2] if at else 0
        start = min(max(floor, marks[at, 1]), last)
        end = max(marks[at, 2], start + 1)
        peak = start + int(loudness[start:end].argmax())
        first, final = _loud_run(loudness, peak, min(max(floor, start - early), peak), end + late)
        marks[at, 1:3] = first, min(max(final, first + _SHORTEST_VOWEL), last)
    for at in range(1, len(text)):
        earliest, latest = marks[at - 1, 2], marks[at, 1]
        cut = earliest if not text[at - 1].coda else marks[at, 0] if text[at].onset else latest
        marks[at - 1, 3] = marks[at, 0] = np.clip(cut, earliest, latest)
    marks[0, 0] = np.clip(marks[0, 0] - _REACH, 0, marks[0, 1])
    marks[-1, 3] = np.clip(marks[-1, 3] + 2 * _REACH, marks[-1, 2], last) if text[-1].coda else marks[-1, 2]
    return marks


def _loud_run(loudness: np.ndarray, peak: int, start: int, end: int) -> tuple[int, int]:
    """The first and last of the frames around `peak` that are nearly as loud, ignoring brief dips."""
    loud = start + np.flatnonzero(loudness[start:end] >= _VOWEL_FLOOR * loudness[peak])
    run = next(run for run in np.split(loud, np.flatnonzero(np.diff(loud) > 3) + 1) if peak in run)
    return int(run[0]), int(run[-1])
