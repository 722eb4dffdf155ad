import random

import pytest

from chimp_studio.corpus.bach import bach
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.formats.validation import flaws
from chimp_studio.music import Meter, Note
from chimp_studio.playback.transcription import (
    GRIDS,
    PlayedChord,
    PlayedNote,
    performance_score,
    quantise,
    spread,
)
from tests.playback.rig import line, piece

SCORE = piece(line(*[60] * 16)).score


def written(played, grid="eighth", voice=0, score=SCORE):
    strokes = [PlayedNote(pitch, start / 48, start, end) for pitch, start, end in played]
    return [(singer, *note[:3]) for singer, note in quantise(strokes, score, GRIDS[grid], voice)]


@pytest.mark.parametrize("touch", [0.65, 0.9, 1.15])
def test_a_tune_played_unevenly_whether_detached_or_overlapping_comes_back_as_written(touch):
    draw, score = random.Random(1), bach()["bwv269"]
    tune = score.voices[0]
    played = []
    for note in tune:
        start = note.start + draw.uniform(-4, 4)
        played.append((note.pitch, start, note.end + (touch - 1) * min(note.duration, 96)))
    assert written(played, score=score) == [(0, *note[:3]) for note in tune]


def test_the_grid_can_be_triplets_and_a_real_rest_is_kept():
    played = [(60, 1, 14), (62, 17, 30), (64, 31, 46), (65, 144, 190)]
    assert written(played, "triplet") == [(0, 0, 16, 60), (0, 16, 16, 62), (0, 32, 16, 64), (0, 144, 48, 65)]


def test_a_chord_is_shared_among_the_voices_and_a_held_note_waits():
    played = [(60, 0, 47), (67, 1, 46), (64, 2, 47), (69, 48, None)]
    assert sorted(written(played, voice=2)) == [(1, 0, 48, 67), (2, 0, 48, 64), (3, 0, 48, 60)]
    assert spread([36, 48, 60, 64, 67, 72], 0, 4) == [(0, 72), (1, 67), (2, 64), (3, 36)]


def test_of_two_notes_on_one_grid_line_the_later_stands():
    assert written([(61, 42, 47), (62, 50, 95)]) == [(0, 48, 48, 62)]


def test_a_free_performance_finds_its_beat():
    starts = [0, 0.52, 1.0, 1.26, 1.5, 2.02, 3.0, 3.49, 4.0]
    chords = [PlayedChord(start, start + 0.45, (72, 67, 64, 48), 0) for start in starts]
    score = performance_score(chords, SCORE)
    assert [note.duration for note in score.voices[0]] == [48, 48, 24, 24, 48, 96, 48, 48, 192]
    assert score.tempos[0].quarters_per_minute == pytest.approx(120, abs=3)
    assert (score.voices[0][0], score.voices[3][0]) == (Note(0, 48, 72, True), Note(0, 48, 48))


@pytest.mark.parametrize("meter", [Meter(4, 4), Meter(6, 8), Meter(3, 2), Meter(1, 4)])
def test_any_performance_makes_a_sound_project(meter):
    draw = random.Random(2)
    for count in range(1, 30):
        starts = sorted(draw.uniform(0, draw.choice([1, 20, 500])) for _ in range(count))
        chords = [PlayedChord(start, start + draw.random(), (72, 67, 64, 48), 0) for start in starts]
        score = performance_score(chords, piece(line(60), meter=meter).score)
        assert (list(flaws(Project(score))), len(score.voices[0])) == ([], count)


def test_an_empty_performance_is_refused():
    with pytest.raises(InputError, match="Nothing has been played"):
        performance_score([], SCORE)
