"""Whatever a musician has named or written is shown as text, never taken for markup."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMessageBox, QWidget

from chimp_studio import formats
from chimp_studio.document.revising import with_controls, with_score
from chimp_studio.document.takes import cut_take
from chimp_studio.ui.pages import PAGES
from chimp_studio.ui.side_panel import PAGE_WIDTH
from chimp_studio.ui.widgets import plain_tip
from tests.pieces import chorale

MARKUP = '<b>x</b> <img src="x.png"> &File &amp; שלום 漢字'
FILE_NAME = "Tom &File &amp; ‘שלום’ 漢字"  # Windows allows no angle brackets
SIGN = "漢字"


def named(style=FILE_NAME):
    project = with_controls(with_score(chorale(4), title=MARKUP, composer=MARKUP), style=f"{style}.style")
    return replace(project, takes=(cut_take(MARKUP, project.score, project.score.region()),))


def test_no_label_button_or_tooltip_reads_a_name_as_markup(open_studio):
    musician = open_studio(named())
    window, workspace = musician.window, musician.workspace
    workspace.jobs.close()  # or the panels of words would read their books
    pages = {name: window.show_panel(name) for name in PAGES}
    workspace.warn(MARKUP)
    workspace.say(MARKUP)
    labels = [each for each in window.findChildren(QLabel) if SIGN in each.text()]
    assert {window.status, window.banner.message, pages["style"].about_style} <= set(labels)
    assert all(each.textFormat() == Qt.TextFormat.PlainText and not each.buddy() for each in labels)
    # These have no plain mode.
    captions = [each.text() for kind in (QAbstractButton, QAction) for each in window.findChildren(kind)]
    tips = [each.toolTip() for kind in (QWidget, QAction) for each in window.findChildren(kind)]
    assert not [text for text in captions + tips if SIGN in text]
    assert pages["takes"].kept.item(0).text().startswith(MARKUP)
    assert pages["piece"].names["title"].text() == MARKUP
    assert window.windowHandle().title().startswith(MARKUP)


def test_a_question_shows_a_title_as_it_is(open_studio, monkeypatch):
    musician, asked = open_studio(named()), []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append((box.text(), box.textFormat())))
    musician.press("Shift+P")
    assert not musician.window.may_discard()
    assert asked == [(f"Save your changes to “{MARKUP}”?", Qt.TextFormat.PlainText)]


def test_a_recent_file_brings_no_mnemonic_into_its_menu(musician, tmp_path):
    formats.write(chorale(4), tmp_path / f"{FILE_NAME}.chimp")
    musician.window.documents.open(tmp_path / f"{FILE_NAME}.chimp")
    menu = musician.window.commands.menu("File/Open recent")
    menu.aboutToShow.emit()
    (action,) = menu.actions()
    assert action.iconText().startswith(FILE_NAME) and QKeySequence.mnemonic(action.text()).isEmpty()


def test_a_tooltip_shows_markup_as_it_is():
    assert QTextDocumentFragment.fromHtml(plain_tip(MARKUP)).toPlainText() == MARKUP


def test_a_long_name_pushes_no_control_out_of_its_panel(open_studio):
    page = open_studio(named("W" * 120)).open_panel("style")
    QApplication.processEvents()
    assert page.width() <= PAGE_WIDTH
