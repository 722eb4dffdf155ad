"""The mouse and the keys on the timeline."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chimp_studio.harmony.chords import sounding_at
from chimp_studio.music import QUARTER, REST, Region, note_at, within
from tests.compose.cadences import name_cadence
from tests.pieces import ALTO, BASS, SOPRANO, TENOR, chorale, is_full, pins, sound

BAR = 4 * QUARTER


def pinned_at(musician, voice, tick):
    musician.rest()
    note = note_at(musician.score.voices[voice], tick)
    return note[:3] if note.pinned else None


def test_a_click_pins_and_only_the_beats_around_it_change(musician):
    before = musician.score
    musician.pin(2 * BAR, 78)
    assert pinned_at(musician, SOPRANO, 2 * BAR) == (2 * BAR, QUARTER, 78)
    assert [within(line, 4 * BAR, 8 * BAR) for line in musician.score.voices] == [
        within(line, 4 * BAR, 8 * BAR) for line in before.voices
    ]
    assert musician.window.commands["undo"].text() == "&Undo: Pin note"
    assert 78 in {message.note for message in musician.rig.ear.of("note_on")}
    musician.press("Ctrl+Z")
    assert musician.score is before and musician.screen_is_true()


def test_a_drag_is_one_step_and_the_other_voices_follow_it_live(musician):
    before, start, row = musician.score, musician.note_spot(SOPRANO, BAR), musician.roll.rows.row
    pitch, bass = (note_at(before.voices[voice], BAR).pitch for voice in (SOPRANO, BASS))
    # To a semitone above the bass, where the chord cannot stay.
    rise = (bass + 1 - pitch + 6) % 12 - 6
    end = start - QPoint(0, rise * row)
    musician.drag(musician.roll, start, end - QPoint(0, 2 * row), end, release=False)
    musician.painted()
    assert sound(musician.roll.shown.score)[1:] != sound(before)[1:]
    musician.mouse(QTest.mouseRelease, musician.roll, end)
    assert pinned_at(musician, SOPRANO, BAR)[2] == pitch + rise and len(musician.workspace.history.past) == 1


def test_escape_takes_back_a_drag(musician):
    before, start = musician.workspace.project, musician.note_spot(BASS, BAR)
    musician.drag(musician.roll, start, start + QPoint(0, 30), release=False)
    musician.press("Esc")
    musician.mouse(QTest.mouseRelease, musician.roll, start + QPoint(0, 30))
    assert musician.workspace.project is before and not musician.workspace.history.past


def test_a_note_is_moved_in_time_and_resized_by_its_end(musician):
    musician.pin(0, 79)
    beat = QPoint(round(QUARTER * musician.roll.axis.scale), 0)
    musician.drag(musician.roll, musician.spot(0, 79), musician.spot(0, 79) + beat)
    assert pinned_at(musician, SOPRANO, QUARTER) == (QUARTER, QUARTER, 79) and len(pins(musician.score)) == 1
    end = musician.spot(2 * QUARTER, 79) - QPoint(5, 0)
    musician.drag(musician.roll, end, end + beat)
    assert pinned_at(musician, SOPRANO, QUARTER) == (QUARTER, 2 * QUARTER, 79) and is_full(musician.score)


def test_a_double_click_pins_a_written_note_and_unpins_it(musician):
    before = sound(musician.score)
    for count in (1, 0):
        musician.mouse(QTest.mouseDClick, musician.roll, musician.note_spot(BASS, BAR))
        musician.rest()
        assert len(pins(musician.score)) == count and sound(musician.score) == before


def test_a_rubber_band_selects_and_the_notes_are_copied_cut_and_pasted(musician):
    musician.drag(musician.roll, musician.spot(0, 80), musician.spot(BAR - 20, 40))
    region = musician.workspace.selection
    assert region.start == 0 and region.voices == (0, 1, 2, 3)
    copied = {
        (v, n.start + 4 * BAR, *n[1:3])
        for v in range(4)
        for n in within(musician.score.voices[v], 0, region.end)
    }
    musician.press("Ctrl+C")
    musician.click(musician.window.ruler, QPoint(musician.roll.axis.x(4 * BAR) + 3, 8))
    musician.press("Ctrl+V")
    musician.rest()
    assert pins(musician.score) == copied
    musician.press("Ctrl+X")
    musician.rest()
    assert not pins(musician.score) and is_full(musician.score)


@pytest.mark.parametrize(
    ("keys", "note"),
    [
        ("Up", (0, 48, 73)),
        ("Ctrl+Down", (0, 48, 60)),
        ("Alt+Shift+Up", (0, 48, 74)),
        ("A", (0, 48, 69)),
        ("6", (0, 96, 72)),
        (".", (0, 72, 72)),
        ("0", (0, 48, REST)),
        ("P", None),
        ("Del", None),
        ("N Home 4 D T", (0, 48, 62)),
        ("N Home Ctrl+3 4 Ctrl+3 G Up", (0, 16, 68)),
        ("N Home G Backspace", None),
    ],
)
def test_musescores_keys(musician, keys, note):
    musician.pin(0, 72)
    musician.press(keys)
    assert pinned_at(musician, SOPRANO, 0) == note


def test_the_arrows_reach_every_note_and_extend_the_selection(musician):
    tenor = musician.score.voices[TENOR]
    musician.press("Right Alt+Down Alt+Down Right")
    assert musician.workspace.selection == Region(tenor[1].start, tenor[1].end, (TENOR,))
    musician.press("Shift+Right Shift+Up")
    assert musician.workspace.selection == Region(tenor[1].start, tenor[2].end, (ALTO, TENOR))
    musician.press("Esc Shift+P")
    assert pins(musician.score) == {(TENOR, *note[:3]) for note in tenor}


def test_bars_are_inserted_and_deleted(musician):
    musician.pin(2 * BAR, 79)
    musician.press("Ins")
    assert pinned_at(musician, SOPRANO, 3 * BAR) and len(musician.score.bars) == 9 and is_full(musician.score)
    musician.select_beats(0, 2 * BAR)
    musician.press("Ctrl+Del")
    assert pinned_at(musician, SOPRANO, BAR) and len(musician.score.bars) == 7


def test_chords_are_typed_into_their_lane_and_a_bad_one_is_explained(musician):
    lane = musician.window.chords
    musician.click(lane, QPoint(lane.axis.x(2 * BAR) + 3, 10))
    musician.type("V7/V")
    musician.press("Space")
    musician.type("nonsense")
    musician.press("Return")
    assert "is not a chord" in musician.warning and lane.field.hasFocus()
    musician.fill(lane.field, "G/B")
    musician.press("Return")
    musician.rest()
    assert [pin.text for pin in musician.score.chords] == ["V7/V", "G/B"] and musician.roll.hasFocus()
    assert {note.pitch % 12 for note in sounding_at(musician.score, 2 * BAR)} >= {2, 6, 0}
    assert sounding_at(musician.score, 2 * BAR + QUARTER)[-1].pitch % 12 == 11


def test_a_fermata_is_added_moved_given_a_cadence_and_removed(musician):
    lane, phrases = musician.window.phrases, musician.score.phrases

    def at(tick):
        return QPoint(lane.axis.x(tick) + 8, 10)

    def added():
        musician.rest()
        return [phrase for phrase in musician.score.phrases if phrase not in phrases]

    musician.click(lane, at(4 * BAR + QUARTER))
    assert [phrase.tick for phrase in added()] == [4 * BAR + QUARTER]
    musician.drag(lane, at(4 * BAR + QUARTER), at(4 * BAR + 3 * QUARTER), at(5 * BAR))
    assert [phrase.tick for phrase in added()] == [5 * BAR]
    musician.click(lane, at(5 * BAR))
    musician.pick("Deceptive")
    assert name_cadence(musician.score, *added()) == "deceptive"
    musician.click(lane, at(5 * BAR))
    musician.pick("Remove")
    assert musician.score.phrases == phrases


def test_a_pitch_is_forbidden_from_the_context_menu(musician):
    musician.choose_voice(BASS)
    point, pitch = musician.note_spot(BASS, 0), musician.score.voices[BASS][0].pitch
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, musician.roll.mapToGlobal(point))
    QApplication.sendEvent(musician.roll, event)
    musician.pick(f"Forbid {musician.score.spell(musician.score.voices[BASS][0])} in the bass throughout")
    musician.rest()
    assert pitch not in {note.pitch for note in musician.score.voices[BASS]}


def test_the_heat_map_follows_the_voice_and_the_pins(musician):
    musician.choose_voice(ALTO)
    musician.pin(BAR, 66)
    musician.rest()
    analysis = musician.workspace.analysis
    assert analysis.fits_voice == ALTO
    assert next(fit for fit in analysis.fits if fit.start == BAR).chances == {66: pytest.approx(1)}
    lit = musician.roll.grab().toImage()
    musician.press("Ctrl+Shift+F")
    assert musician.roll.grab().toImage() != lit


def test_the_wheel_zooms_about_the_pointer_and_the_view_follows_the_playhead(open_studio):
    musician = open_studio(chorale(16))
    axis, point = musician.roll.axis, QPoint(400, 100)
    tick, scale = axis.tick(point.x()), axis.scale
    place = musician.roll.mapTo(musician.window, point)
    QTest.wheelEvent(
        musician.window.windowHandle(), place, QPoint(0, 360), stateKey=Qt.KeyboardModifier.ControlModifier
    )
    assert axis.scale > scale and abs(axis.tick(point.x()) - tick) <= 2
    for playhead in range(0, 15 * BAR, 6):
        musician.workspace.set_playhead(playhead)
    assert axis.visible()[0] <= playhead < axis.visible()[1]


def test_a_letter_in_an_open_menu_chooses_its_item_and_types_no_note(musician):
    musician.press("Alt+E")
    musician.until(QApplication.activePopupWidget)
    musician.press("B")
    musician.rest()
    assert len(musician.score.bars) == 9 and not pins(musician.score)


def test_the_answer_to_a_held_click_is_ready_when_the_button_rises(musician, monkeypatch):
    from chimp_studio.compose import takes

    musician.rest()
    mended, mend = [], takes.mend
    monkeypatch.setattr(takes, "mend", lambda *arguments: mended.append(mend(*arguments)) or mended[-1])
    click = musician.roll, musician.spot(4 * QUARTER, 78), Qt.KeyboardModifier.AltModifier
    before = musician.score
    musician.mouse(QTest.mousePress, *click)
    musician.until(lambda: mended)
    assert musician.score is before
    musician.mouse(QTest.mouseRelease, *click)
    musician.painted()
    assert mended == [musician.score] and note_at(musician.score.voices[0], 4 * QUARTER).pitch == 78


def test_a_click_on_the_name_of_a_cadence_offers_the_others(musician):
    musician.rest()
    lane, before = musician.window.phrases, musician.score
    phrase = before.phrases[0]
    musician.click(lane, QPoint(lane.axis.x(phrase.tick) - 12, 10))
    musician.pick("Plagal")
    musician.rest()
    assert musician.score.phrases == (phrase._replace(cadence="plagal"), *before.phrases[1:])
