import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QGraphicsSimpleTextItem, QPushButton

from chimp_studio.document.project import Project
from chimp_studio.music import Meter, Score, lay_bars
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import Workspace


@pytest.fixture
def window(qtbot):
    window = MainWindow(Workspace(Project(Score(lay_bars(Meter(), 192))), inline=True))
    qtbot.addWidget(window)
    window.show()
    yield window
    window.close()


@pytest.fixture
def panel(window):
    panel = window.show_panel("automaton")
    window.workspace.jobs.settle()
    return panel


def drawn(panel):
    return {item.text() for item in panel.view.scene().items() if isinstance(item, QGraphicsSimpleTextItem)}


def press(panel, text):
    next(button for button in panel.findChildren(QPushButton) if button.text() == text).click()


def test_it_opens_on_the_papers_example_and_steps_through_it(panel, qtbot):
    assert drawn(panel) == set("εKALIM")
    assert "5, 8, 14, 17, 23, 30, 41, 56" in panel.counts.text()
    for has_no_goods in (True, True, False):
        qtbot.keyClick(panel.step, Qt.Key.Key_Down)
        assert "KAL" in drawn(panel) and ("KALI" in drawn(panel)) == has_no_goods
        boxes = panel.view.boxes
        assert not any(box.intersects(other) for n, box in enumerate(boxes) for other in boxes[:n])


def test_typed_text_is_drawn_as_text_and_can_be_tried(window, panel, qtbot):
    qtbot.keyClick(panel.unit, Qt.Key.Key_Down)
    panel.text.selectAll()
    qtbot.keyClicks(panel.text, "<b>la</b> di da di la")
    qtbot.keyClicks(panel.attempt, "di da di la")
    window.workspace.jobs.settle()
    assert "<b>la</b>" in drawn(panel)
    assert panel.verdict.text() == "Rejected: “di da di la” copies 4 words in a row."


@pytest.mark.parametrize(("text", "said"), [("", "has no letters"), ("ab" * 100, "Up to 80 letters")])
def test_a_text_that_cannot_be_drawn_is_explained(window, panel, text, said):
    panel.text.setText(text)
    window.workspace.jobs.settle()
    assert said in panel.caption.text() and not drawn(panel)


def test_a_text_without_no_goods_has_every_step(window, panel, qtbot):
    panel.text.setText("ab")
    window.workspace.jobs.settle()
    qtbot.keyClick(panel.step, Qt.Key.Key_Down)
    assert drawn(panel) == {"ε"} and "no no-goods" in panel.caption.text()


def test_it_enlarges_and_saves(panel, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    press(panel, "Enlarge")
    press(panel, "Save .dot…")
    assert panel.large.isVisible()
    assert len(list(tmp_path.glob("*.dot"))) == 4
