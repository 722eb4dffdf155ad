import pytest

from chimp_studio.corpus.bach import bach
from chimp_studio.document.pins import pin_note
from chimp_studio.document.project import Project
from chimp_studio.music import Note, Region, note_at
from chimp_studio.playback.settings import WHOLE_PIECE
from chimp_studio.playback.timing import TempoMap
from chimp_studio.workspace import Workspace
from chimp_studio.workspace.transport import Transport
from tests.playback.rig import line, piece

SCALE = piece(line(60, 62, 64, 65, 67, 69, 71, 72), line(*[55] * 8))


def opened(rig, project=SCALE):
    workspace = Workspace(project, inline=True)
    transport = Transport(workspace, rig.launch)
    rig.deliver = transport.deliver
    return workspace, transport


def tap(rig, pitch, seconds, rest=0.0):
    rig.midi("note_on", note=pitch)
    rig.wait(seconds)
    rig.midi("note_off", note=pitch)
    rig.wait(rest)


def pins(workspace, voice=0):
    return [note[:3] for note in workspace.score.voices[voice] if note.pinned]


def test_it_plays_from_the_cursor_moves_the_playhead_and_clears_it_at_the_end(rig):
    workspace, transport = opened(rig)
    workspace.set_cursor(288)
    transport.toggle()
    rig.wait(0.5)
    assert workspace.playhead == 312
    rig.wait(2)
    assert (transport.playing, workspace.playhead, workspace.cursor) == (False, None, 288)
    assert [pitch for pitch, _, _ in rig.ear.notes()] == [71, 72]


def test_a_stop_reported_late_does_not_end_the_next_play(rig):
    _, transport = opened(rig)
    transport.play()
    transport.stop()
    transport.play()
    transport.deliver()
    assert transport.playing


def test_a_player_that_dies_on_a_port_is_replaced_by_one_that_silences_its_notes(rig):
    rig.devices = rig.devices._replace(sounding="Synth")
    _, transport = opened(rig)
    transport.play()
    transport.deliver()
    rig.die()
    transport.deliver()
    assert not transport.playing
    assert any(message.control == 123 for message in rig.ear.of("control_change"))


def test_moving_the_cursor_seeks_but_selecting_a_note_does_not_and_pause_keeps_the_place(rig):
    workspace, transport = opened(rig)
    transport.play()
    workspace.select(Region(96, 144, (0,)))
    assert (0, 60) in rig.ear.sounding
    workspace.set_cursor(192)
    assert (0, 67) in rig.ear.sounding
    rig.wait(1.5)
    transport.pause()
    assert (workspace.cursor, rig.ear.sounding) == (240, set())


def test_the_loop_takes_a_selected_passage_but_not_a_lone_note_and_ends_with_the_document(rig):
    workspace, transport = opened(rig)
    workspace.select(Region(96, 144, (0,)))
    transport.toggle_loop()
    assert transport.settings.loop == WHOLE_PIECE
    transport.toggle_loop()
    workspace.select(Region(96, 192, (0,)))
    transport.toggle_loop()
    workspace.set_cursor(0)
    transport.play()
    rig.wait(3.5)
    workspace.load(SCALE)
    assert [pitch for pitch, _, _ in rig.ear.notes()] == [64, 65, 64, 65]
    assert (transport.settings.loop, transport.playing) == (None, False)


def test_an_edit_travels_as_a_few_bytes_in_a_long_piece_and_is_heard(rig):
    workspace, transport = opened(rig, piece(*[line(*[60] * 1600)] * 4))
    transport.play()
    workspace.apply(pin_note(workspace.project, 0, Note(48, 48, 70)))
    assert len(rig.commands[-1]) < 500
    rig.wait(1.5)
    assert (0, 70) in rig.ear.sounding


def test_the_workspace_can_ask_for_a_chord_or_for_some_voices_of_a_passage(rig):
    workspace, _ = opened(rig)
    workspace.chord_wanted.emit({0: 70, 3: 40})
    assert rig.ear.sounding == {(0, 70), (3, 40)}
    workspace.passage_wanted.emit(SCALE.score, Region(48, 96, (0,)))
    assert rig.ear.sounding == {(0, 62)}


def test_a_recording_counts_in_silences_its_voice_and_is_one_step_to_undo(rig):
    workspace, transport = opened(rig)
    transport.record()
    tap(rig, 50, 0.5, rest=3.45)
    tap(rig, 72, 0.9, rest=0.15)
    tap(rig, 74, 0.4)
    rig.midi("note_on", note=76)
    rig.wait(1.5)
    transport.stop()
    assert pins(workspace) == [(0, 48, 72), (48, 24, 74), (72, 72, 76)]
    assert [pitch for pitch, _, _ in rig.ear.notes()] == [50, 72, 74]
    assert not transport.settings.recording
    workspace.jobs.settle()
    assert pins(workspace) == [(0, 48, 72), (48, 24, 74), (72, 72, 76)]
    workspace.undo()
    assert workspace.project is SCALE


@pytest.mark.parametrize(("held", "duration"), [(1.0, 48), (0.05, 24)])
def test_in_a_loop_an_early_first_note_belongs_to_the_next_pass(rig, held, duration):
    workspace, transport = opened(rig)
    transport.configure(loop=(0, 192))
    transport.record()
    rig.wait(7)
    tap(rig, 80, 0.8, rest=0.1)
    tap(rig, 81, held, rest=1)
    assert pins(workspace) == [(0, duration, 81), (144, 48, 80)]


def test_a_long_recording_loses_no_note(rig):
    workspace, transport = opened(rig, piece(line(*[60] * 100)))
    transport.record()
    rig.wait(4)
    for number in range(200):
        tap(rig, 60 + number % 12, 0.4, rest=0.1)
    assert pins(workspace) == [(24 * number, 24, 60 + number % 12) for number in range(200)]


def test_live_harmony_leads_smoothly_and_is_kept_with_the_played_notes_pinned(rig):
    workspace, transport = opened(rig)
    workspace.set_voice(3)
    transport.configure(live=True)
    transport.player.scan_ports()
    tune = (48, 53, 55, 48)
    for pitch in tune:
        rig.midi("note_on", note=pitch)
        rig.answer()
        assert len(rig.ear.sounding) == 4
        rig.wait(0.5)
        rig.midi("note_off", note=pitch)
    transport.configure(live=False)
    transport.configure(live=True)
    voices = transport.performance.as_project(workspace.project).score.voices
    assert [(note.pitch, note.pinned) for note in voices[3]] == [(pitch, True) for pitch in tune]
    assert [note.pitch for note in voices[1]] == [pitch for pitch, _, _ in rig.ear.notes(1)]
    assert all(abs(voices[1][n].pitch - voices[1][n + 1].pitch) <= 5 for n in range(3))


def test_endless_verses_differ_follow_without_a_gap_keep_a_late_pin_and_are_one_step_to_undo(rig):
    first = Project(bach()["bwv66.6"])
    workspace, transport = opened(rig, first)
    seconds = TempoMap.of(first.score).seconds(first.score.length)
    transport.configure(endless=True)
    transport.play()
    verses = []
    for _ in range(3):
        rig.wait(seconds - 1)
        rig.answer()
        rig.wait(1.001)
        verses.append(workspace.score.voices)
        assert rig.ear.sounding == {(voice, verses[-1][voice][0].pitch) for voice in range(4)}
    assert len({first.score.voices, *verses}) == 4
    assert [step.project for step in workspace.history.past] == [first]
    rig.wait(seconds - 1)
    rig.answer()
    workspace.apply(pin_note(workspace.project, 0, Note(0, 48, 78)))
    rig.wait(1)
    assert note_at(workspace.score.voices[0], 0).pitch == 78
    assert (0, 78) in rig.ear.sounding
