from dataclasses import replace
from itertools import combinations

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from chimp_studio.music import QUARTER
from chimp_studio.text.singing.underlay import frame, text_of
from chimp_studio.ui.timeline.axis import GUTTER
from chimp_studio.ui.words.layout import DRIFT
from tests.pieces import chorale, is_full
from tests.text import proofreading
from tests.text.shelf import BOOK, GRACE, corpus_of, mirror, psalms


@pytest.fixture
def poet(open_studio):
    poet = open_studio(replace(chorale(), words=psalms()))
    poet.lane = poet.window.words
    return poet


def rows(poet, verse=0):
    poet.rest()
    return text_of(poet.score.verses[verse], poet.score).splitlines()


def click_on(poet, verse, line, syllable):
    poet.rest()
    tick = frame(poet.score, verse).ticks[line][syllable]
    drawn = next((box.center() for box, place in poet.lane._boxes if place == (verse, tick)), None)
    poet.click(poet.lane, drawn or QPoint(poet.lane.axis.x(tick) + 3, poet.lane.row_y(verse) + 8))


def pinned(poet, verse=0):
    poet.rest()
    return "".join(s.text for s in poet.score.verses[verse] if s.pinned).lower().strip(",.;")


def test_a_typed_word_brings_a_verse_in_one_undo_step(poet):
    click_on(poet, 0, 0, 2)
    poet.type("green fields")
    poet.press("Return")
    assert "green fields" in rows(poet)[0] and len(rows(poet)) == 4 and poet.screen_is_true()
    poet.press("Ctrl+Z")
    assert poet.score == chorale().score


def test_the_first_reading_of_the_books_shows_its_progress(open_studio, tmp_path):
    poet, said = open_studio(replace(chorale(), words=corpus_of(tmp_path, GRACE))), []
    poet.workspace.said.connect(said.append)
    poet.press("Ctrl+Shift+W")
    assert (
        len(rows(poet)) == 4
        and "Reading the books, once only: 0%" in said
        and not poet.window.words.controller.waiting
    )


def test_a_word_is_picked_from_those_that_fit_and_released_by_an_empty_box(poet):
    poet.press("Ctrl+Shift+W")
    before = rows(poet)
    click_on(poet, 0, 2, 0)
    poet.rest()
    choice = poet.lane.fitting.topLevelItem(1).text(0)
    poet.press("Down Down Return")
    assert pinned(poet) == choice.replace("-", "").lower() and rows(poet)[:2] == before[:2]
    click_on(poet, 0, 2, 0)
    poet.press("Delete Return")
    assert not pinned(poet)


def test_a_word_is_banned_from_its_menu(poet):
    poet.press("Ctrl+Shift+W")
    word = rows(poet)[0].split()[0].strip(",")
    spot = poet.lane._boxes[0][0].center()
    QApplication.sendEvent(poet.lane, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, spot))
    poet.pick("Never write")
    assert word.lower() not in proofreading.words_in(" ".join(rows(poet)))
    assert poet.workspace.project.words.banned == (word,)


def test_no_pin_is_lost_when_several_wait_for_the_worker(poet):
    for line, word in enumerate(("sun", "moon", "star")):
        poet.lane.controller.pin(
            poet.lane.controller.place._replace(tick=frame(poet.score, 0).ticks[line][1]), word
        )
    poet.pin(0, 72)
    assert pinned(poet).replace(",", "") == "sunmoonstar" and poet.score.voices[0][0].pinned


@pytest.mark.parametrize("slow", [False, True])
def test_typing_goes_on_after_tab_without_a_key_being_lost(poet, slow):
    wake = poet.workspace.jobs.wake
    if slow:
        poet.workspace.jobs.wake = lambda: None
    poet.press("Ctrl+L")
    for word in ("Sing", "aloud", "to"):
        poet.type(word)
        poet.press("Tab")
    poet.type("God")
    poet.press("Return")
    poet.workspace.jobs.wake = wake
    wake()
    assert (
        rows(poet)[0].replace(",", "").startswith("Sing aloud to God")
        and poet.score.voices == chorale().score.voices
    )


def test_pasted_lines_are_laid_and_their_copies_shown(poet):
    QApplication.clipboard().setText("The Lord is my shepherd;\nI shall not want.")
    poet.press("Ctrl+L Ctrl+V")
    assert rows(poet) == ["The Lord is my shepherd;", "I shall not want."]
    assert "9 words as in psalter" in poet.lane.tip_at(QPoint(poet.lane.axis.x(0) + 4, 8))
    assert "is in psalter" in poet.open_panel("books").quotes.item(0).text()


def test_markup_in_words_and_in_a_books_name_stays_text(open_studio, tmp_path):
    book, line = tmp_path / "Tom & “Слава” &amp;.txt", "<b>Amazing</b> grace! how sweet the sound,"
    book.write_text(GRACE.replace("Amazing", "bAmazingb"), "utf-8")
    poet = open_studio(replace(chorale(), words=replace(psalms(), books=(str(book),))))
    QApplication.clipboard().setText(f"{line}\nThat saved a wretch like me!")
    poet.press("Ctrl+L Ctrl+V")
    assert rows(poet)[0] == line
    assert (
        f"“{line} That" in (listed := poet.open_panel("books").quotes.item(0).text()) and book.stem in listed
    )


def test_the_panel_steers_and_explains_what_it_refuses(poet):
    poet.press("Ctrl+Shift+W")
    panel = poet.open_panel("word_choice")
    for field, text in ((panel.themes, "snow"), (panel.letter, "b"), (panel.rhyme, "A1")):
        poet.fill(field, text)
        poet.press("Return")
        poet.rest()
    assert "snow" in " ".join(rows(poet)).lower() and rows(poet)[0][0] == "B"
    assert "not a rhyme scheme" in poet.warning and panel.rhyme.text() == "ABCB"


def test_words_that_are_too_many_for_the_tune_can_have_their_own(poet):
    poet.press("Ctrl+Shift+T")
    dialog = poet.dialog()
    dialog.text.setPlainText(GRACE * 3)
    poet.click(dialog.go)
    poet.rest()
    assert "the tune has only" in dialog.problem.text()
    poet.click(dialog.new_tune)
    poet.click(poet.dialog().go)
    assert rows(poet) == GRACE.splitlines() * 3 and is_full(poet.score) and poet.workspace.modified


def test_a_subject_brings_the_offer_of_the_language_model_until_that_is_declined(poet):
    panel = poet.open_panel("words")
    poet.fill(panel.about, "the sea")
    poet.click(panel.write)
    poet.click(poet.dialog().instead)
    poet.come_back()
    poet.click(panel.write)
    poet.rest()
    assert len(poet.score.verses) == 2


def test_the_page_lists_the_verse_and_chooses_a_line_by_keyboard(poet):
    poet.press("Ctrl+Shift+W")
    lines, before = poet.open_panel("words").lines, rows(poet)
    assert [lines.item(at).text() for at in range(lines.count())] == before
    lines.setFocus()
    poet.press("Down")
    poet.window.commands["rewrite_line"].trigger()
    assert [old == new for old, new in zip(before, rows(poet), strict=True)] == [True, False, True, True]
    assert lines.currentItem().text() == rows(poet)[1]


def test_one_action_writes_a_whole_hymn(poet):
    poet.window.commands["write_hymn"].trigger()
    poet.click(poet.dialog().go)
    assert [len(rows(poet, verse)) for verse in range(3)] == [4] * 3 and is_full(poet.score)


def test_wordplay(poet):
    panel = poet.open_panel("wordplay")
    for field, text, expected in ((panel.items, "F A C E", "face"), (panel.letter, "b", "bbbbbb")):
        poet.fill(field, text)
        poet.press("Return")
        poet.rest()
        assert "".join(word[0] for word in panel.results.item(0).text().lower().split()) == expected


def test_add_books_can_be_cancelled_explains_a_failure_and_adds(poet, monkeypatch):
    def ask_for(numbers):
        poet.window.commands["add_books"].trigger()
        dialog = poet.dialog()
        dialog.tree.topLevelItem(0).setCheckState(0, dialog.rows[1934].checkState(0))
        dialog.others.setText(numbers)
        dialog.go.click()
        return dialog

    with mirror(monkeypatch, {7: BOOK}) as asked:
        ask_for("7").cancel.click()
        poet.rest()
        assert not asked
        dialog = ask_for("8")
        poet.rest()
        assert "no plain text of book 8" in dialog.problem.text()
        dialog.others.setText("7")
        dialog.go.click()
        poet.rest()
    assert poet.workspace.project.words.books[-1].endswith("(7).txt")
    assert "words to learn from" in poet.open_panel("books").size_read.text()


@pytest.mark.parametrize("pixels", [7, 14, 28, 80])
def test_every_word_is_drawn_whole_at_its_own_note(poet, pixels):
    lane, axis = poet.lane, poet.lane.axis
    poet.press("Ctrl+Shift+W")
    poet.rest()
    axis.zoom(pixels / QUARTER / axis.scale, GUTTER)
    axis.scroll_to(0)
    assert poet.screen_is_true()
    verse = poet.score.verses[0]
    boxes = {place.tick: box for box, place in lane._boxes if place.verse == 0}
    seen = [
        (s, at == 0 or not verse[at - 1].joined)
        for at, s in enumerate(verse)
        if axis.x(s.tick) < lane.width()
    ]
    assert len(seen) > 8 and all(
        0 <= boxes[s.tick].top() < boxes[s.tick].bottom() <= lane.row for s, _ in seen
    )
    assert all(abs(boxes[s.tick].left() - axis.x(s.tick)) <= DRIFT for s, opens in seen if opens)
    assert not any(one.intersects(other) for one, other in combinations(boxes.values(), 2))
