"""Playing choirs of two to six voices."""

from dataclasses import replace

import numpy as np
import pytest

from chimp_studio.document.mixer import Mixer
from chimp_studio.formats.validation import flaws
from chimp_studio.playback.rendering import render
from chimp_studio.playback.reports import Harmonized
from chimp_studio.playback.transcription import spread
from chimp_studio.workspace.recording import LivePerformance
from tests.pieces import plain_chords
from tests.playback.listening import has_pitch
from tests.playback.rig import Rig

CHOIRS = ["SA", "SAB", "TTBB", "SSATB", "SSATBB"]


@pytest.mark.parametrize("letters", CHOIRS)
def test_each_voice_sounds_on_a_channel_of_its_own(letters):
    project = plain_chords(letters)
    rig = Rig(project)
    rig.do("play", 0)
    assert rig.ear.sounding == {(voice, line[0].pitch) for voice, line in enumerate(project.score.voices)}
    assert not list(flaws(project))


def test_the_synthesiser_sounds_a_sixth_voice():
    project = plain_chords("SSATBB", bars=1)
    sound = np.concatenate(list(render(replace(project, mixer=project.mixer.changed([5], solo=True)))))
    assert has_pitch(sound[8000:30000], project.score.voices[5][0].pitch)


def test_the_choir_may_shrink_while_it_plays_or_hear_a_larger_one():
    large, small = plain_chords("SSATBB"), plain_chords("SA")
    rig = Rig(large, voice=5)
    rig.do("play", 0)
    rig.wait(0.2)
    rig.load(small)
    rig.wait(0.7)
    assert rig.ear.sounding == {(voice, line[1].pitch) for voice, line in enumerate(small.score.voices)}
    rig.do("passage", large.score, large.score.region())
    assert {pitch for _, pitch in rig.ear.sounding} == {line[0].pitch for line in large.score.voices}


def test_live_harmony_and_endless_verses_are_asked_for_the_whole_choir():
    project = plain_chords("SSATB")
    rig = Rig(project, live=True, endless=True, voice=4)
    rig.do("play", 0)
    asked = dict(rig.requests)
    assert asked["live"][-2:] == (4, project.score.choir) and asked["endless"][3] == project.score.region()
    rig.load(plain_chords("SA"))
    assert dict(rig.requests)["live"][-2] == 1


def test_a_performance_is_kept_for_the_choir_that_sang_it():
    performance, choir = LivePerformance(), plain_chords("SAB").score.choir
    performance.add(Harmonized(0.0, (72, 64, 48)), 1, choir)
    kept = performance.as_project(plain_chords("SSATB"))
    assert (kept.score.choir, kept.score.tune, list(flaws(kept))) == (choir, 1, [])


def test_a_played_chord_is_spread_over_the_voices_that_there_are():
    assert spread([48, 60, 64, 72], 1, 2) == [(0, 72), (1, 48)]
    assert spread([48, 60], 5, 6) == [(4, 60), (5, 48)]


def test_a_resized_mixer_keeps_sounds_and_chosen_channels_but_mutes_nobody():
    mixer = Mixer().changed(channel=7).changed([3], program=48, solo=True).resized(3)
    assert [(strip.channel, strip.program, strip.solo) for strip in mixer.strips] == [
        (7, 19, False),
        (7, 19, False),
        (7, 48, False),
    ]
    assert [strip.channel for strip in Mixer().resized(6).strips] == list(range(6))
