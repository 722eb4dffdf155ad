"""The five jobs, the pages that they link to, and the menus."""

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QPushButton

from chimp_studio.ui.commands import Commands
from chimp_studio.ui.pages import JOBS, PAGES
from chimp_studio.ui.side_panel import PAGE_WIDTH
from chimp_studio.ui.timeline.view import SCROLL_BAR


@pytest.fixture
def quiet(musician):
    musician.workspace.jobs.close()  # or the pages of words would read their books
    return musician


def test_each_job_begins_within_two_clicks_and_only_shown_pages_are_built(quiet):
    side, first_steps = quiet.window.side, []
    for count, job in enumerate(JOBS, 1):
        if side.current != job:
            quiet.click(side.tabs[job])
        QApplication.processEvents()
        assert list(side.pages) == list(JOBS[:count])
        buttons = side.pages[job].findChildren(QPushButton)
        (first,) = (each for each in buttons if each.property("role") == "primary")
        assert first.isEnabled() and not first.visibleRegion().isEmpty()
        first_steps.append(first.text())
    assert [text.split()[0] for text in first_steps] == ["Open", "Compose", "Write", "Arrange", "Open"]


def test_every_page_but_those_of_research_is_a_click_from_a_job_and_leads_back(quiet):
    side = quiet.window.side
    for job in JOBS:
        quiet.window.show_panel(job)
        for name, link in side.pages[job].links.items():
            QApplication.processEvents()
            quiet.click(link)
            QApplication.processEvents()
            assert side.current == name and side.tabs[job].isChecked()
            quiet.click(side.pages[name].back)
            assert side.current == job
    assert set(PAGES) - set(side.pages) == {"models", "automaton", "wordplay"}
    for action in quiet.window.commands.menu("Tools/Research").actions():
        action.trigger()
    for name in PAGES:
        assert side.pages[name].widget().minimumSizeHint().width() <= PAGE_WIDTH - SCROLL_BAR, name


def test_a_link_pressed_by_keyboard_takes_the_keyboard_along(musician):
    side = musician.window.side
    side.pages["harmonise"].links["piece"].setFocus()
    musician.press("Space")
    assert QApplication.focusWidget() is side.pages["piece"].panel.names["title"]
    musician.press("Esc")
    assert musician.roll.hasFocus()


def test_every_key_has_one_meaning_and_no_menu_is_empty_or_long(musician):
    commands = musician.window.commands
    keys = [key.toString() for command in commands.declared for key in commands[command.name].shortcuts()]
    assert len(keys) == len(set(keys))
    for path, menu in commands.menus.items():
        menu.aboutToShow.emit()
        items = [action for action in menu.actions() if not action.isSeparator()]
        assert 0 < len(items) <= 18, path
        letters = [key for action in items if (key := QKeySequence.mnemonic(action.text()).toString())]
        assert len(letters) == len(set(letters)), (path, letters)


def test_commands_wait_for_a_pin_to_be_painted_but_not_for_a_key(musician, monkeypatch):
    refreshes, refresh, before = [], Commands.refresh, musician.score
    monkeypatch.setattr(Commands, "refresh", lambda self: (refreshes.append(self), refresh(self)))
    musician.pin(0, 79)
    assert not refreshes and musician.score != before
    musician.press("Ctrl+Z")
    assert refreshes and musician.score == before
