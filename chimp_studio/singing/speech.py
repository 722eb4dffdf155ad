"""Has a Piper voice speak a line, and finds where each of its syllables lies."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chimp_studio.singing import voice_model
from chimp_studio.singing.analysis import RATE
from chimp_studio.singing.phones import SONORANTS, VOICELESS, Text
from chimp_studio.singing.voices import MAN, WOMAN, model_name

_MODEL_HOP = 256
# Noise, length and noise in the lengths. With no noise a line is always spoken alike, and is no less clear.
_SCALES = (0.0, 1.0, 0.0)
# How long after the start of the pad token before it a phone is heard, as read from spectrograms.
_LAG_SECONDS = {WOMAN: 0.005, MAN: 0.02}


class Speech(NamedTuple):
    """`marks[syllable]` holds the seconds at which its onset, vowel and coda begin, and at which it ends.

    `voiceless[phone]` holds the start and end of each phone that has no pitch, and `sonorants` of each
    consonant that can be hummed.
    """

    samples: np.ndarray
    marks: np.ndarray
    voiceless: np.ndarray
    sonorants: np.ndarray


class Reader:
    """One voice."""

    def __init__(self, folder: Path, speaker: str) -> None:
        model = folder / model_name(speaker)
        self._lag = _LAG_SECONDS[speaker]
        self._ids = json.loads(model.with_suffix(".onnx.json").read_bytes())["phoneme_id_map"]
        self._session = voice_model.load(model)

    def speak(self, text: Text) -> Speech:
        symbols, places = "^", []
        for syllable in text:
            # Any syllable may be held, so each has some stress and keeps its full vowel.
            stress = "ˈ" if syllable.stressed else "ˌ"
            for part in ("".join(syllable.onset), stress + syllable.vowel, "".join(syllable.coda)):
                places.append(len(symbols))
                symbols += part
            places.append(len(symbols))
            symbols += " " * syllable.ends_word
        symbols = symbols.rstrip() + ",$"
        ids = [number for symbol in symbols for number in (self._ids[symbol][0], 0)][:-1]
        inputs = {"input": [ids], "input_lengths": [len(ids)], "scales": _SCALES}
        samples, frames = self._session.run(
            None,
            {name: np.array(value, "f" if name == "scales" else "int64") for name, value in inputs.items()},
        )
        starts = np.append(0, frames.ravel().cumsum(dtype=float)[::2]) * _MODEL_HOP / RATE + self._lag

        def times(kind: str) -> np.ndarray:
            found = np.flatnonzero([symbol in kind for symbol in symbols])
            return starts[np.c_[found, found + 1]]

        return Speech(samples.ravel(), starts[places].reshape(-1, 4), times(VOICELESS), times(SONORANTS))
