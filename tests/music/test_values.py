import random
from itertools import pairwise

import pytest

from chimp_studio.errors import InputError
from chimp_studio.music import (
    MODES,
    Key,
    Meter,
    Note,
    lay_bars,
    note_at,
    overlay,
    parse_pitch,
    position,
    tick_at,
    within,
)


@pytest.mark.parametrize(("text", "pitch"), [("C4", 60), ("F#4", 66), ("bb3", 58), ("Cb4", 59), ("B♯3", 60)])
def test_a_pitch_keeps_its_octave_and_letter(text, pitch):
    spelled = parse_pitch(text)
    assert (spelled.pitch, spelled.letter, spelled.octave) == (pitch, text[0].upper(), int(text[-1]))


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("G minor", (-2, "minor")),
        ("Bb", (-2, "major")),
        ("f#m", (3, "minor")),
        ("E-flat major", (-3, "major")),
    ],
)
def test_keys_as_people_type_them(text, key):
    assert Key.parse(text) == key


def test_every_key_reads_its_own_name_and_spells_its_scale_with_seven_letters():
    for key in (Key(fifths, mode) for fifths in range(-7, 8) for mode in MODES):
        assert Key.parse(str(key)) == key
        assert len({key.spell(60 + pitch).letter for pitch in key.scale}) == 7


def test_a_key_with_double_sharps_is_offered_its_twin():
    with pytest.raises(InputError, match="A♭ major"):
        Key.parse("G# major")


def test_positions_count_a_pickup_as_bar_0():
    bars = lay_bars(Meter(3, 4), 48 * 9, pickup=48)
    assert position(bars, 0) == (0, 3)
    assert all(tick_at(bars, *position(bars, tick)) == tick for tick in range(48 * 9))


def test_overlay_agrees_with_painting_tick_by_tick():
    rng = random.Random(1)
    line, painted = (), {}
    for pitch in range(120):
        note = Note(rng.randrange(100), rng.randrange(1, 20), pitch)
        line = overlay(line, [note])
        painted |= dict.fromkeys(range(note.start, note.end), pitch)
        assert [(t, n.pitch) for n in line for t in range(n.start, n.end)] == sorted(painted.items())


def test_searches_in_a_line_agree_with_looking_at_every_note():
    rng = random.Random(0)
    for _ in range(50):
        edges = sorted(rng.sample(range(30), 8))
        line = tuple(Note(start, end - start, 60) for start, end in pairwise(edges) if rng.random() < 0.7)
        for start in range(-1, 31):
            end = start + rng.randrange(1, 9)
            assert within(line, start, end) == tuple(n for n in line if n.start < end and n.end > start)
            assert note_at(line, start) == next((n for n in line if n.start <= start < n.end), None)
