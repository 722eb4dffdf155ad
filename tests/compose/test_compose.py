import random
from dataclasses import replace

import pytest

from chimp_studio.compose.fit import fit
from chimp_studio.compose.live import LiveHarmony
from chimp_studio.compose.takes import alternatives, compose, mend
from chimp_studio.document.bars import insert_bars
from chimp_studio.document.project import Project
from chimp_studio.harmony.breaches import parallels
from chimp_studio.harmony.chords import identify, sounding_at
from chimp_studio.harmony.faults import find_faults
from chimp_studio.harmony.vocabulary import MINOR, SUSPENDED
from chimp_studio.models.controls import Controls, CopyLimits, Manner
from chimp_studio.music import MODES, QUARTER, REST, SATB, Key, Note, PhraseEnd, Region, note_at, within
from tests.compose.cadences import name_cadence
from tests.compose.pieces import copies_in, frame, line, piece, pinned, pins_of, random_pins
from tests.pieces import ALL, is_full

TIMES = ["4/4", "3/4", "2/4", "2/2", "3/2", "6/8", "9/8", "6/4", "5/4", "3/8", "7/8"]


@pytest.mark.parametrize("seed", range(22))
def test_a_free_piece_is_full_singable_and_ends_on_a_perfect_cadence(seed):
    key = Key(seed % 15 - 7, ("major", "minor")[seed % 2])
    score = piece(8, str(key), TIMES[seed % len(TIMES)], seed=seed)
    assert is_full(score)
    assert not list(parallels(score, 0, score.length))
    assert all(
        low <= n.pitch <= high for v, (low, high) in zip(score.voices, SATB.ranges, strict=True) for n in v
    )
    assert name_cadence(score, score.phrases[-1]) == "perfect"
    for phrase in score.phrases:
        assert identify([note.pitch for note in sounding_at(score, phrase.tick)], key)[0].family <= MINOR


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_ends_on_its_final(mode):
    score = piece(8, f"D {mode}")
    assert score.voices[3][-1].pitch % 12 == 2


@pytest.mark.parametrize("bars", [1, 2, 3, 5, 70])
def test_any_length(bars):
    assert all(is_full(piece(bars, time=time)) for time in ("4/4", "3/4", "2/4"))


def test_the_seed_decides_the_music():
    assert piece(seed=5) == piece(seed=5) != piece(seed=6)


@pytest.mark.parametrize("seed", range(40))
def test_any_pins_get_an_answer_in_a_take_and_in_a_mending(seed):
    rng = random.Random(seed)
    controls, score = Controls(seed=seed), frame(4, rng.choice(["Eb major", "B minor", "G major"]))
    pins = random_pins(rng, score, chromatic=seed % 2)
    asked, mended = pinned(score, *pins), compose(score, controls)
    for voice, note in pins:
        mended = mend(pinned(mended, (voice, note)), controls, Region(note.start, note.end, ALL))
    for result in (compose(asked, controls), mended):
        assert pins_of(result) == pins_of(asked)
        assert is_full(result)


def test_a_pin_rewrites_only_the_beats_around_it():
    score, rng, changed = piece(16), random.Random(2), 0
    for _ in range(30):
        voice, tick = rng.randrange(4), rng.randrange(64) * 48
        note = Note(tick, 48, note_at(score.voices[voice], tick).pitch + rng.choice([-2, -1, 1, 2]))
        result = mend(
            pinned(score, (voice, note)), Controls(max_copy=CopyLimits(99, 99)), Region(tick, tick + 48, ALL)
        )
        new = [n for a, b in zip(result.voices, score.voices, strict=True) for n in set(a) - set(b)]
        assert all(n.end > tick - 8 * 48 and n.start < tick + 9 * 48 for n in new)
        changed += len(new)
    assert changed / 30 < 7


def test_mending_sound_music_changes_next_to_nothing():
    score = piece(8)
    result = mend(score, Controls(), Region(0, score.length, ALL))
    assert sum(len(set(a) - set(b)) for a, b in zip(result.voices, score.voices, strict=True)) <= 8


def test_a_long_pinned_passage_gets_chords_that_fit_it():
    tune = line("E5 D5 C5 B4 A4 B4 C5 G4 A4 F4 E4 D4")
    score = mend(pinned(piece(8), *((0, note) for note in tune)), Controls(), Region(0, tune[-1].end, ALL))
    chords = [identify([n.pitch for n in sounding_at(score, note.start)], score.key) for note in tune]
    assert sum(bool(chord) and chord[0].family < SUSPENDED for chord in chords) >= 10


def test_a_take_keeps_to_its_bars_and_voices():
    score = piece(8)
    result = compose(score, Controls(seed=9), Region(384, 768, (1, 2)))
    assert (result.voices[0], result.voices[3]) == (score.voices[0], score.voices[3])
    assert result.voices[1:3] != score.voices[1:3]
    for old, new in zip(score.voices, result.voices, strict=True):
        for tick in (*range(0, 384, 12), *range(768, score.length, 12)):
            assert note_at(old, tick).pitch == note_at(new, tick).pitch


def test_mending_fills_an_empty_piece():
    assert is_full(mend(frame(8), Controls(), Region(0, 8 * 192, ALL)))


def test_a_piece_of_rests_stays_silent():
    silent = pinned(frame(2), *((voice, Note(0, 384, REST)) for voice in range(4)))
    assert compose(silent, Controls()) == mend(silent, Controls(), Region(0, 384, ALL)) == silent


def test_rests_pinned_at_the_very_end_stay():
    score = pinned(frame(2), *((voice, Note(336, 48, REST)) for voice in range(4)))
    assert pins_of(compose(score, Controls())) == pins_of(score)


def test_pins_that_force_a_fault_are_kept_and_the_fault_is_named():
    pins = [(0, n) for n in line("G4 A4")] + [(3, n) for n in line("C3 D3")]
    score = compose(pinned(frame(), *pins), Controls())
    assert [(f.tick, f.voices) for f in find_faults(score) if f.rule == "parallels"] == [(48, (0, 3))]


@pytest.mark.parametrize("limits", [CopyLimits(), CopyLimits(8, 4), CopyLimits(5, 3), CopyLimits(4, 3)])
def test_generated_music_obeys_the_copy_limits(limits):
    for seed in range(3):
        controls = Controls(seed=seed, max_copy=limits)
        assert copies_in(compose(frame(8), controls), controls) == []


def test_lowering_the_limit_and_mending_ends_the_copies():
    score, controls = piece(8), Controls(max_copy=CopyLimits(6, 3))
    assert copies_in(score, controls)
    assert copies_in(mend(score, controls, Region(0, score.length, ALL)), controls) == []


def test_alternatives_differ_from_each_other():
    score = piece(8)
    takes = [score, *alternatives(score, Controls(), Region(384, 768, ALL))]
    assert len({tuple(within(voice, 384, 768) for voice in take.voices) for take in takes}) == 5


def test_the_likeliest_harmonisation_needs_no_luck():
    score = pinned(frame(2), *((0, note) for note in line("E4 F4 G4 F4 E4 D4 C4*2")))
    assert len({compose(score, Controls(seed=seed), likeliest=True) for seed in range(3)}) == 1


def test_what_fits_follows_the_pins():
    score = pinned(frame(), (0, Note(192, 48, 72)), (2, Note(192, 48, 55)), (3, Note(192, 48, 48)))
    fits = {each.start: each.chances for each in fit(score, Controls(), 1, Region(0, score.length, ALL))}
    assert all(sum(chances.values()) == pytest.approx(1, abs=0.01) for chances in fits.values())
    assert max(fits[192], key=fits[192].get) == 64
    assert len(fits[384]) > 8


def test_live_harmony_leads_without_parallels():
    live, tune = LiveHarmony(Key(), Controls()), line("C5 B4 A4 G4 A4 B4 C5 D5 E5 F#5 G5 C5")
    chords = [live.next(note.pitch) for note in tune]
    assert [chord[0] for chord in chords] == [note.pitch for note in tune]
    voices = tuple(tuple(Note(48 * at, 48, chord[v]) for at, chord in enumerate(chords)) for v in range(4))
    assert not list(parallels(replace(frame(3), voices=voices), 0, 576))
    assert all(identify(chord, Key()) for chord in chords)


def test_a_passing_note_belongs_to_the_key_that_the_phrase_closes_in():
    # In C minor the tenor falls from B flat to G at a close in E flat, after a chord with an A natural.
    voices = ("G4 F4 F4 Eb4", "Eb4 C4 D4 Bb3", "Bb3 A3 Bb3*0.5", "Eb3 F3 Bb2 Eb3")
    score = replace(frame(2, "C minor"), phrases=(PhraseEnd(3 * QUARTER, QUARTER),))
    pins = [(voice, note) for voice, text in enumerate(voices) for note in line(text)]
    score = pinned(score, *pins, (2, Note(3 * QUARTER, QUARTER, 55)))
    takes = (compose(score, Controls(seed=seed, manner=Manner(0, 0.5))) for seed in range(40))
    passing = {note_at(take.voices[2], 3 * QUARTER - 1).pitch for take in takes}
    assert 56 in passing and 57 not in passing


@pytest.mark.parametrize("seed", [3, 41, 52])
def test_mending_what_needs_no_mending_changes_nothing(seed):
    score = piece(16, seed=seed)
    assert mend(score, Controls(), Region(0, score.length, ALL)) == score


def test_no_voice_wavers_between_a_note_and_its_sharp_on_successive_half_beats():
    for seed in range(6):
        for voice in piece(8, "G minor", seed=seed, manner=Manner(ornament=0.5)).voices[1:]:
            halves = {note.start: note.pitch % 12 for note in voice if note.start % 48 == 24}
            assert not any({pitch, halves.get(tick + 48)} == {5, 6} for tick, pitch in halves.items())


def test_a_hymn_opens_on_a_whole_chord():
    openings = (piece(2, "F", seed=seed, style="hymnal").voices for seed in range(20))
    assert all(len({voice[0].pitch % 12 for voice in voices}) >= 3 for voices in openings)


@pytest.mark.parametrize("seed", range(3))
def test_new_bars_are_filled_without_parallels_and_the_far_notes_stay(seed):
    edit = insert_bars(insert_bars(Project(piece(8, seed=seed)), 5).project, 3)
    given = edit.project.score
    score = mend(given, Controls(seed=seed), given.region(3 * 192, 7 * 192))
    assert is_full(score) and not any(parallels(score, 0, score.length))
    for old, new in zip(given.voices, score.voices, strict=True):
        assert within(old, 0, 384) == within(new, 0, 384) and old[-3:] == new[-3:]
