"""Arranging in the real window, with the mouse and the keyboard."""

from itertools import islice
from random import Random

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chimp_studio import formats
from chimp_studio.compose.arranging.plans import TREATMENTS
from chimp_studio.document.arrangement import behind, sections_of, titles
from chimp_studio.document.arrangement_whole import whole
from chimp_studio.document.pins import Edit
from chimp_studio.formats import project_file
from chimp_studio.formats.writing import musicxml
from chimp_studio.music import QUARTER, REST, note_at
from chimp_studio.playback import remote
from chimp_studio.ui.files import printing
from tests.arranging.hymns import ST_ANNE, WITH_REFRAIN, arranged, melody, tune, words
from tests.pieces import is_full, sound
from tests.ui.random_actions import random_actions


@pytest.fixture
def musician(open_studio):
    return open_studio(arranged())


def tab(musician, index):
    tabs = musician.window.section_tabs.tabs
    return tabs, tabs.tabRect(index).center()


def choose(musician, button, *path):
    musician.click(button)
    for text in path[:-1]:
        menu = QApplication.activePopupWidget()
        menu.setActiveAction(next(action for action in menu.actions() if action.text() == text))
        musician.until(lambda menu=menu: QApplication.activePopupWidget() is not menu)
    musician.pick(path[-1])
    musician.rest()


def kinds(musician):
    return [section.kind for section in sections_of(musician.workspace.project)]


def test_from_a_tune_file_to_a_printed_arrangement(open_studio, tmp_path, monkeypatch):
    musician, path = open_studio(), tmp_path / "st-anne.abc"
    path.write_text(ST_ANNE, encoding="utf-8")
    assert not musician.window.section_tabs.isVisible()
    musician.will_answer(path)
    musician.press("Ctrl+O")
    musician.rest()
    musician.dialog()  # asks for the style
    musician.press("Return")
    musician.rest()
    musician.come_back()
    musician.press("Ctrl+G")
    musician.click(musician.dialog().go)
    musician.come_back()
    musician.rest()
    names = titles(musician.workspace.project)
    assert names == [
        "Introduction",
        "Verse 1: unison",
        "Verse 2: harmony",
        "Verse 3: harmony with descant",
        "Verse 4: unison, reharmonised",
    ]
    assert musician.window.section_tabs.isVisible() and musician.window.section_tabs.tabs.count() == 5
    assert musician.screen_is_true()

    printer, printed, paint = QPrinter(), [], printing.paint_page
    printer.setOutputFileName(str(tmp_path / "paper.pdf"))
    monkeypatch.setattr(printing, "paint_page", lambda *page: (printed.append(page[1]), paint(*page)))
    printing.print_score(musician.window, printer)
    musician.until(lambda: musician.window.status.text() == "Sent to the printer")
    paper = b"".join(printed).decode()
    assert all(f">{name}<" in paper for name in names)
    # The descant has the words of its verse too.
    assert (paper.count(">throne<"), paper.count(">hills<"), paper.count(">watch<")) == (1, 2, 1)
    assert (tmp_path / "paper.pdf").read_bytes().startswith(b"%PDF")


def test_the_dialog_sets_treatments_keys_and_refrains(open_studio):
    musician = open_studio(tune(WITH_REFRAIN))
    musician.press("Ctrl+G")
    dialog = musician.dialog()
    assert [row.name.text() for row in dialog.rows] == ["", "Verse 1", "Refrain", "Verse 2", "Refrain"]
    dialog.rows[3].key.setFocus()
    musician.press("Up Up")
    musician.click(dialog.rows[0].remove)
    musician.click(dialog.ending)
    musician.click(dialog.go)
    musician.come_back()
    musician.rest()
    assert kinds(musician) == ["unison", "unison", "link", "descant", "descant", "amen"]
    assert str(sections_of(musician.workspace.project)[-1].score.key) == "A major"
    musician.press("Ctrl+Z")
    musician.rest()
    assert musician.workspace.project is tune(WITH_REFRAIN) and not musician.window.section_tabs.isVisible()


def test_an_arrangement_does_not_replace_the_file_of_its_hymn(open_studio, tmp_path):
    musician, hymn, other = open_studio(), tmp_path / "hymn.chimp", tmp_path / "hymn - arranged.chimp"
    formats.write(tune(ST_ANNE), hymn)
    musician.window.documents.open(hymn)
    musician.workspace.apply(Edit("Arrange", arranged()))
    musician.will_answer(other)
    assert musician.window.documents.save() and musician.window.documents.save()
    assert formats.read(other).project.arrangement and not formats.read(hymn).project.arrangement


def test_opening_a_section_is_no_edit(musician):
    musician.click(*tab(musician, 3))
    assert musician.score.choir[0].name == "descant" and words(musician.score).startswith("Before the hills")
    assert not musician.workspace.modified and musician.workspace.history.undo_name is None
    musician.press("Alt+PgUp Alt+PgUp Alt+PgUp Alt+PgUp")
    assert musician.window.section_tabs.tabs.currentIndex() == 0 and musician.screen_is_true()


def test_an_edit_to_the_tune_reaches_every_verse_and_is_undone_in_one_step(musician):
    musician.click(*tab(musician, 2))
    before = musician.workspace.project
    musician.choose_voice(0)
    musician.pin(2 * QUARTER, 65)
    # Leaving at once must not lose the edit.
    musician.click(*tab(musician, 4))
    musician.rest()
    project = musician.workspace.project
    assert project.arrangement.open == 4 and not behind(project)
    assert all(melody(each.score)[2] == 65 and is_full(each.score) for each in sections_of(project))
    musician.press("Ctrl+Z")
    musician.rest()
    assert musician.workspace.project is before and musician.window.section_tabs.tabs.currentIndex() == 2
    assert musician.screen_is_true()


def test_a_pin_in_the_descant_leaves_the_harmony_and_the_other_verses_alone(musician):
    musician.click(*tab(musician, 3))
    before = sections_of(musician.workspace.project)
    pitch = 72 if note_at(musician.score.voices[0], 3 * QUARTER).pitch != 72 else 76
    musician.choose_voice(0)
    musician.pin(3 * QUARTER, pitch)
    musician.rest()
    after = sections_of(musician.workspace.project)
    assert note_at(musician.score.voices[0], 3 * QUARTER)[2:4] == (pitch, True) and is_full(musician.score)
    assert sound(musician.score)[1:] == sound(before[3].score)[1:]
    assert after[:3] == before[:3] and after[4] == before[4]


def test_sections_are_added_dragged_and_removed_while_the_words_keep_their_order(musician):
    bar = musician.window.section_tabs
    sung = [words(each.score) for each in sections_of(musician.workspace.project)]
    tabs, start = tab(musician, 3)
    end = start - QPoint(tabs.tabRect(2).width(), 0)
    musician.drag(tabs, *(start + (end - start) * (step / 8) for step in range(9)))
    musician.rest()
    assert kinds(musician) == ["intro", "unison", "descant", "harmony", "last"]
    assert [words(each.score) for each in sections_of(musician.workspace.project)] == sung
    assert [tabs.tabText(at).split("\n")[0] for at in (2, 3)] == ["Verse 2", "Verse 3"]
    choose(musician, bar.add, "Interlude")
    choose(musician, bar.change, "Key from here on", "D♭ major")
    assert kinds(musician) == ["intro", "unison", "descant", "link", "interlude", "harmony", "last"]
    choose(musician, bar.change, "Remove")
    choose(musician, bar.change, "Sung as", "Tune in the tenor")
    assert kinds(musician) == ["intro", "unison", "descant", "link", "tenor", "last"]
    musician.press("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z")
    assert kinds(musician) == ["intro", "unison", "harmony", "descant", "last"]


def test_the_music_plays_on_from_a_section_and_the_window_follows(musician, monkeypatch):
    rig, transport = musician.rig, musician.window.playback.transport
    monkeypatch.setattr(remote, "perf_counter", lambda: rig.now)
    rig.deliver = transport.deliver
    musician.click(*tab(musician, 2))
    musician.workspace.set_cursor(QUARTER)
    musician.mouse(QTest.mouseDClick, *tab(musician, 2))
    rig.wait(30)
    assert (
        musician.window.section_tabs.tabs.currentIndex() == 3
        and 0 < musician.workspace.playhead < 12 * QUARTER
    )
    rig.wait(60)
    assert not transport.playing and not rig.ear.sounding and not musician.workspace.modified
    performance = whole(musician.workspace.project)
    start = performance.score.headings[2].tick
    for line, strip in zip(performance.score.voices, performance.mixer.strips, strict=True):
        written = [note.pitch for note in line if note.start >= start and note.pitch != REST]
        assert [each[0] for each in rig.ear.notes(strip.channel)] == written


def test_a_loop_stays_in_the_open_section(musician):
    rig, transport = musician.rig, musician.window.playback.transport
    rig.deliver = transport.deliver
    musician.click(*tab(musician, 2))
    musician.press("Space")
    transport.toggle_loop()
    rig.wait(60)
    assert transport.playing and musician.window.section_tabs.tabs.currentIndex() == 2


def storm(musician, seed, count):
    rng = Random(seed)
    for act in islice(random_actions(musician, rng), count):
        act()
        if rng.random() < 0.15:
            musician.press(rng.choice(("Alt+PgUp", "Alt+PgDown")))
            musician.rest()
    musician.until(lambda: not musician.workspace.busy and not behind(musician.workspace.project))
    assert musician.screen_is_true()
    project = musician.workspace.project
    assert project_file.decode(project_file.encode(project), "storm").project == project
    verses = [each.score for each in sections_of(project) if TREATMENTS[each.kind].verse]
    assert len({tuple((*note[:2], note.pitch % 12) for note in s.sounding(s.tune)) for s in verses}) == 1
    assert musicxml.document(whole(project).score, formats.Printing())


def test_random_edits_and_undos_in_every_section_leave_one_tune(musician):
    storm(musician, 1, 80)
