import shutil

from PySide6.QtCore import QPoint

from chimp_studio import formats
from chimp_studio.document.project import Project
from chimp_studio.music.figure import Figure
from chimp_studio.ui.teaching.figure_lane import FigureLane
from tests.teaching.pieces import PUPIL, pupil, unrealised


def click_row(musician, listing, row):
    musician.click(listing.viewport(), listing.visualItemRect(listing.item(row)).topLeft() + QPoint(30, 6))
    musician.rest()


def test_a_mark_is_mended_heard_and_accepted(open_studio):
    musician = open_studio(Project(pupil()))
    panel, heard, before = musician.open_panel("marks"), [], musician.workspace.analysis.faults
    musician.workspace.passage_wanted.connect(lambda score, region: heard.append(score))
    assert panel.marks.item(0).text().startswith("1. Bar 1, beat 3: error")
    click_row(musician, panel.marks, 0)
    assert panel.advice.text().startswith("Change the ")
    musician.click(panel.hear)
    assert heard and musician.score == pupil()
    musician.click(panel.accept)
    musician.rest()
    assert musician.score == heard[-1] and before[0] not in musician.workspace.analysis.faults
    assert not panel.accept.isEnabled()


def test_work_that_is_opened_to_be_marked_is_shown_marked_until_the_next_piece(musician, tmp_path):
    window, panel = musician.window, musician.open_panel("marks")
    formats.write(Project(pupil()), tmp_path / "ann.chimp")
    musician.will_answer(tmp_path / "ann.chimp")
    window.commands["open_answer"].trigger()
    musician.come_back()
    musician.rest()
    assert window.view == "score" and window.score_view.printing.marks and panel.drawn.isChecked()
    click_row(musician, panel.marks, 0)
    musician.open_panel("compose")
    assert window.score_view.hasFocus()
    musician.workspace.load(Project(pupil()))
    assert not window.score_view.printing.marks


def test_the_rules_are_chosen_and_the_marks_drawn(open_studio):
    musician = open_studio(Project(pupil()))
    panel = musician.open_panel("marks")
    musician.window.commands["rules"].trigger()
    dialog = musician.dialog()
    musician.click(dialog.boxes["parallels"], QPoint(8, 8))
    musician.click(dialog.go)
    musician.come_back()
    musician.click(panel.drawn, QPoint(8, 8))
    musician.rest()
    assert "parallels" not in {fault.kind for fault in musician.workspace.analysis.faults}
    view = musician.window.score_view
    musician.until(lambda: view.up_to_date)
    assert view.printing.marks == "textbook,-parallels"
    assert any(b'class="mark"' in picture.system.svg for picture in view.pictures.values())


def test_another_chord_is_heard_in_place_and_used(musician):
    musician.workspace.set_cursor(240)
    panel, heard, before = musician.open_panel("why"), [], musician.score
    musician.workspace.passage_wanted.connect(lambda score, region: heard.append(score))
    click_row(musician, panel.options, next(at for at, each in enumerate(panel.found.options) if each.notes))
    assert heard[-1] != before and musician.score is before
    musician.click(panel.use)
    musician.rest()
    assert musician.score == heard[-1]


def test_figures_are_typed_and_realised(musician):
    lane = musician.window.findChild(FigureLane)
    assert not lane.isVisible()
    musician.workspace.set_cursor(192)
    musician.press("Ctrl+Shift+G")
    musician.type("V7")
    musician.press("Return")
    assert "not a figure" in musician.warning
    musician.fill(lane.field, "65")
    musician.press("Return")
    musician.rest()
    assert (
        musician.score.figures == (Figure(192, "6 5"),)
        and not unrealised(musician.score)
        and lane.isVisible()
    )
    musician.window.commands["realise"].trigger()
    musician.rest()
    assert all(note.pinned for note in musician.score.voices[3]) and not unrealised(musician.score)


def test_exercises_are_set_and_a_folder_marked(musician, tmp_path):
    musician.window.commands["exercises"].trigger()
    dialog = musician.dialog()
    dialog.names.setPlainText("Ann\nBo")
    musician.fill(dialog.folder, str(tmp_path / "set"))
    musician.click(dialog.go)
    musician.rest()
    assert len(list((tmp_path / "set").rglob("*.pdf"))) == 4
    musician.click(dialog.cancel)
    shutil.copy(PUPIL, tmp_path / "set")
    musician.window.commands["mark_folder"].trigger()
    dialog = musician.dialog()
    musician.fill(dialog.answers, str(tmp_path / "set"))
    musician.click(dialog.go)
    musician.rest()
    assert (
        dialog.outcome.text().startswith("Marked 1 of 1")
        and (tmp_path / "set/Marked/pupil marked.pdf").exists()
    )
