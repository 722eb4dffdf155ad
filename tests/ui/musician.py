"""Works the window with the mouse and the keyboard, through the same path as a desktop's events."""

import time

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QListView,
    QMessageBox,
    QToolButton,
)

from chimp_studio.music import QUARTER, note_at

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Musician:
    def __init__(self, window):
        self.window, self.workspace, self.roll = window, window.workspace, window.roll
        window.show()
        self.come_back()

    @property
    def score(self):
        return self.workspace.score

    def come_back(self):
        """A desktop gives the keyboard back when a dialog closes; without a screen nothing does."""
        self._activate(self.window)

    def _activate(self, window):
        window.activateWindow()
        self.until(lambda: QApplication.focusWindow() is window.windowHandle())

    def until(self, condition, seconds=30):
        deadline, alarm = time.monotonic() + seconds, QTimer(interval=100)
        alarm.start()
        QApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        alarm.stop()

    def painted(self):
        """Wait until the roll shows the model's answer."""
        self.until(lambda: not self.workspace.busy and self.roll.up_to_date)

    def painted_in_sight(self):
        """The same for the bars in sight, while the rest of a long take may still be following."""

        def written():
            start, end = self.workspace.in_sight()
            left = (part for task in self.workspace.history.present.tasks for part in task.unwritten)
            return not any(part.start < end and start < part.end for part in left)

        self.until(lambda: not self.workspace.waiting and written() and self.roll.up_to_date)

    def rest(self):
        """Wait until every worker has answered and every panel has caught up."""
        self.until(lambda: not self.workspace.jobs.pending() and not self.window.timeline.catching_up)
        QApplication.processEvents()

    def spot(self, tick, pitch):
        return QPoint(self.roll.axis.x(tick) + 3, self.roll.rows.y(pitch) + self.roll.rows.row // 2)

    def note_spot(self, voice, tick):
        note = note_at(self.score.voices[voice], tick)
        return self.spot(note.start, note.pitch)

    def mouse(self, act, widget, point=None, modifiers=PLAIN, button=LEFT):
        top = widget.window()
        place = widget.mapTo(top, widget.rect().center() if point is None else point)
        if act is QTest.mouseMove:
            act(top.windowHandle(), place)
        else:
            act(top.windowHandle(), button, modifiers, place)

    def click(self, widget, point=None, modifiers=PLAIN):
        self.mouse(QTest.mouseClick, widget, point, modifiers)

    def drag(self, widget, *points, release=True):
        self.mouse(QTest.mousePress, widget, points[0])
        for point in points[1:]:
            self.mouse(QTest.mouseMove, widget, point)
            QApplication.processEvents()
        if release:
            self.mouse(QTest.mouseRelease, widget, points[-1])

    def press(self, keys):
        """Keys as a menu writes them, with spaces between: "N 5 G Ctrl+Up"."""
        for name in keys.split():
            combination = QKeySequence(name)[0]
            QTest.keyClick(QApplication.focusWindow(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        for letter in text:
            QTest.keyClick(QApplication.focusWindow(), letter)

    def choose_voice(self, voice):
        buttons = self.window.toolbar.findChildren(QToolButton)
        name = self.score.choir[voice].title
        self.click(next(each for each in buttons if each.isVisible() and each.accessibleName() == name))

    def pin(self, tick, pitch):
        """Alt lets a click through to the active voice where another voice's note lies."""
        self.window.timeline.reveal(tick)
        self.click(self.roll, self.spot(tick, pitch), Qt.KeyboardModifier.AltModifier)

    def select_beats(self, start, end):
        ruler = self.window.ruler
        self.drag(ruler, QPoint(ruler.axis.x(start) + 3, 8), QPoint(ruler.axis.x(end - QUARTER) + 3, 8))

    def open_panel(self, name):
        side = self.window.side
        if name in side.tabs and side.current != name:
            self.click(side.tabs[name])
        panel = self.window.show_panel(name)
        self.rest()
        return panel

    def dialog(self):
        (dialog,) = (each for each in self.window.findChildren(QDialog) if each.isVisible())
        self._activate(dialog)
        return dialog

    def will_answer(self, *answers):
        """Reply to the next modal dialogs, each with a button's text or a path. Returns what they ask."""
        answers, asked, timer = list(answers), [], QTimer(self.window, interval=5)

        def reply():
            box = QApplication.activeModalWidget()
            if not isinstance(box, QMessageBox | QFileDialog):
                return
            answer = answers.pop(0)
            if not answers:
                timer.stop()
            if isinstance(box, QMessageBox):
                asked.append(box.text())
                QTest.mouseClick(next(each for each in box.buttons() if each.text() == answer), LEFT)
            else:
                box.findChild(QListView, "listView").clearSelection()
                box.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
                QTimer.singleShot(0, box.accept)

        timer.timeout.connect(reply)
        timer.start()
        return asked

    def pick(self, text):
        """Choose from the menu that is open."""
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text().startswith(text))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.come_back()

    def fill(self, field, text):
        field.setFocus()
        self.press("Ctrl+A")
        self.type(text)

    @property
    def warning(self):
        return self.window.banner.message.text() if self.window.banner.isVisible() else ""

    def screen_is_true(self):
        """Whether the lanes, as repainted piece by piece, look the same as when drawn afresh."""
        self.rest()
        patched = self.window.timeline.grab().toImage()
        self.window.timeline.update_lanes()
        return self.roll.shown is self.workspace.project and patched == self.window.timeline.grab().toImage()
