"""Saving over what is protected or during a long take, and recovering work beside a named file."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from chimp_studio import formats
from chimp_studio.music import QUARTER
from chimp_studio.ui import launch
from tests.pieces import SOPRANO, chorale, is_full, pins

PIN = {(SOPRANO, 0, QUARTER, 79)}


@pytest.fixture
def end_take(musician, saved, monkeypatch):
    """Starts a take, which lasts until this is called."""
    jobs, held = musician.workspace.jobs, []
    post = jobs._post
    monkeypatch.setattr(jobs, "_post", lambda *job: held.append(job))
    musician.window.commands["append_bar"].trigger()

    def end_take():
        monkeypatch.setattr(jobs, "_post", post)
        for job in held:
            post(*job)

    return end_take


def test_a_write_protected_project_is_saved_under_another_name(musician, saved, tmp_path):
    saved.chmod(0o444)
    asked = musician.will_answer("Save as another file…", tmp_path / "copy.chimp")
    musician.press("Ctrl+S")
    assert asked[0] == "“hymn.chimp” is write-protected." and formats.read(saved).project == chorale(4)
    assert pins(formats.read(tmp_path / "copy.chimp").project.score) == PIN


def test_a_save_during_a_long_take_happens_when_it_ends(musician, saved, end_take):
    assert not musician.window.documents.save() and formats.read(saved).project == chorale(4)
    end_take()
    musician.rest()
    score = formats.read(saved).project.score
    assert len(score.bars) == 5 and is_full(score) and not musician.workspace.modified


@pytest.mark.parametrize("asked_first", [True, False])
def test_closing_waits_for_the_save(musician, saved, end_take, asked_first):
    if asked_first:
        musician.window.documents.save()
    else:
        musician.will_answer("Save")
    QTimer.singleShot(500, end_take)
    assert musician.window.close() and len(formats.read(saved).project.score.bars) == 5


def test_a_wait_that_is_cancelled_keeps_the_window_and_the_save(musician, saved, end_take):
    musician.window.documents.save()
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().reject())
    assert not musician.window.close()
    end_take()
    musician.rest()
    assert len(formats.read(saved).project.score.bars) == 5


@pytest.mark.parametrize("name", ["hymn.chimp", "other.chimp"])
def test_recovering_work_does_not_drop_the_file_that_was_named(musician, saved, open_studio, name):
    formats.write(chorale(2), saved.with_name("other.chimp"))
    assert musician.window.autosave.close_keeping_copy()
    later, other = open_studio(), name != saved.name
    asked = later.will_answer("Recover", *["Save"] * other)
    launch.welcome(later.window, saved.with_name(name))
    assert later.workspace.path.name == name
    assert asked[1:] == ["Save your changes to “hymn” before “other” opens?"] * other
    assert pins(formats.read(saved).project.score if other else later.score) == PIN


def test_recovered_work_still_has_its_books(musician, open_studio, tmp_path):
    (book := tmp_path / "psalter.txt").write_text("The morning wakes the sleeping hill")
    project = replace(chorale(2), words=replace(chorale(2).words, books=(str(book),)))
    musician.workspace.load(project, unsaved=True)
    assert musician.window.autosave.close_keeping_copy()
    later = open_studio()
    later.will_answer("Recover")
    assert later.window.autosave.offer() and later.workspace.project == project
