"""Requests made in the window are kept, or their loss is told."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from chimp_studio import formats
from chimp_studio.harmony.findings import Fault
from chimp_studio.music import FOREVER, QUARTER
from chimp_studio.worker import analysis_jobs
from tests.pieces import ALL

BAR = 4 * QUARTER


def test_a_link_and_a_ban_throughout_survive_new_bars(open_studio):
    musician = open_studio(formats.read(Path(__file__).with_name("link-and-forbid.chimp")).project)
    musician.window.focus_music()
    for key in ["Home", "Ctrl+Right", "Ins", *["Ctrl+B"] * 4, "Ctrl+R"]:
        musician.press(key)
        musician.painted()
    score, links = musician.score, musician.workspace.project.controls.links
    assert links == ((0, 5 * BAR, BAR, ALL, 0), (2 * BAR, 6 * BAR, 3 * BAR, ALL, 0))
    assert len(score.bars) == 13 and 71 not in {note.pitch for note in score.voices[0]}
    musician.select_beats(0, BAR)
    musician.press("Ctrl+Del")
    assert "removed the repeat of bar 1 at bar 6" in musician.warning


def test_a_pitch_forbidden_throughout_is_forbidden_for_ever(musician):
    point = musician.note_spot(0, BAR)
    menu = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, musician.roll.mapToGlobal(point))
    QApplication.sendEvent(musician.roll, menu)
    next(a for a in QApplication.activePopupWidget().actions() if "throughout" in a.text()).trigger()
    QApplication.activePopupWidget().close()
    (ban,) = musician.workspace.project.controls.bans
    assert ban[:2] == (0, FOREVER) and musician.screen_is_true()


def type_chord(musician, tick, text):
    lane = musician.window.chords
    musician.click(lane, QPoint(lane.axis.x(tick) + 3, 10))
    musician.type(text)
    musician.press("Return")
    musician.rest()
    return musician.score.chords


def test_a_typed_symbol_holds_until_the_next_or_the_end_of_its_phrase(musician):
    end = musician.score.phrases[0].end
    assert type_chord(musician, 0, "C") == ((0, end, "C"),)
    assert type_chord(musician, BAR, "G7") == ((0, BAR, "C"), (BAR, end - BAR, "G7"))
    assert type_chord(musician, 2 * QUARTER, "F")[:2] == (
        (0, 2 * QUARTER, "C"),
        (2 * QUARTER, 2 * QUARTER, "F"),
    )
    assert type_chord(musician, end, "V")[-1] == (end, QUARTER, "V")


def test_a_selection_bounds_a_typed_symbol(musician):
    musician.select_beats(QUARTER, 3 * QUARTER)
    musician.press("Ctrl+K")
    musician.type("Am")
    musician.press("Return")
    assert musician.score.chords == ((QUARTER, 2 * QUARTER, "Am"),)


def test_the_banner_tells_once_of_each_request_that_had_to_give(musician, monkeypatch):
    faults, told, review = [Fault("parallels", 0, (0, 1), "Parallel fifths.")], [], analysis_jobs.harmony
    monkeypatch.setattr(
        analysis_jobs, "harmony", lambda project: review(project)._replace(faults=list(faults))
    )
    musician.workspace.warned.connect(told.append)

    def edit():
        musician.workspace.rewrite("Nothing", replace(musician.workspace.project))
        musician.rest()
        return told

    assert not edit()
    faults.append(Fault("cadence", BAR, (), "The cadence is not deceptive."))
    assert edit() == edit() == [musician.warning] == ["Bar 2, beat 1: The cadence is not deceptive."]
