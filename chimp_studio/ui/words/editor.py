"""Editing in the words lane: a box to type in, the words that fit under it, and a menu for the rest."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from chimp_studio.document import words
from chimp_studio.errors import InputError
from chimp_studio.text.controls import PARTS
from chimp_studio.text.singing.underlay import TypingStop, stops
from chimp_studio.text.spelling import bare
from chimp_studio.ui.timeline.axis import GUTTER
from chimp_studio.ui.widgets import popup_menu
from chimp_studio.ui.window import MainWindow
from chimp_studio.ui.words.controller import SETTING, WRITING, Place, WordsController
from chimp_studio.ui.words.lane import ROW, WordsLane
from chimp_studio.ui.words.suggestion_list import SuggestionList

_WIDTH = 170
_ONWARD = {Qt.Key.Key_Tab: 1, Qt.Key.Key_Backtab: -1, Qt.Key.Key_Return: 0, Qt.Key.Key_Enter: 0}
_THROUGH_THE_LIST = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}
_OTHER_VERSE = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}


class WordsEditor(WordsLane):
    def __init__(self, window: MainWindow, controller: WordsController) -> None:
        super().__init__(window.timeline, controller)
        self._window = window
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.field = QLineEdit(self, maxLength=2000)
        self.field.setAccessibleName("Word to pin")
        self.field.hide()
        self.field.installEventFilter(self)
        self.fitting = SuggestionList(self.timeline, self._take)
        self._stop = TypingStop(0, None)
        self._sent = ""  # all that has been pinned from the box since it came to this place
        self.axis.changed.connect(self._place_field)
        self.workspace.loaded.connect(self._close)

    def edit_at_cursor(self) -> None:
        if not self.isVisible():
            self._window.set_view("both")
        self.edit_at(Place(self.controller.verse, self.workspace.cursor))

    def edit_at(self, place: Place, onward: int = 0) -> None:
        """Open the box on the word at a place, or on one of its neighbours."""
        self._choose(place, onward)
        self._sent = ""
        word, place = self._stop.word, self.controller.place
        self.field.setText(word.text if word else "")
        self.timeline.reveal(place.tick)
        self.field.show()
        self.field.selectAll()
        self.field.setFocus()
        self.fitting.hide()
        self._place_field()
        self.controller.warm_up()
        self.controller.ask(
            "fitting", f"{WRITING}:suggest", self.workspace.project, *place, done=self.fitting.show_words
        )
        self.workspace.say(
            "Type a word or a phrase, or pick one. Enter pins, Tab goes on, and an empty box releases."
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position().toPoint())
        if self.controller.writing and self.chip.contains(event.position().toPoint()):
            self.controller.stop()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._commit()
            if (
                not self.field.isVisible()
            ):  # what is half typed in the panel belongs to the word chosen so far
                self.timeline.setFocus()
            if event.position().x() >= GUTTER:
                self.workspace.attempt(lambda: self.edit_at(place))
            else:
                self._close()
                self.controller.choose(self.controller.place._replace(verse=place.verse))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.position().x() < GUTTER and event.angleDelta().y():
            self._close()
            self.scroll_to(self.top + (1 if event.angleDelta().y() < 0 else -1))
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._close()
        if self.workspace.attempt(lambda: self._choose(self.place_at(event.pos()))):
            self.menu().popup(event.globalPos())

    def menu(self) -> QMenu:
        """What can be done with the chosen word."""
        controller, word, menu = self.controller, self._stop.word, popup_menu(self)
        if word:
            menu.addAction(
                "Release this word" if word.pinned else "Pin this word",
                partial(self._set_pinned, not word.pinned),
            )
            banned = (*self.workspace.project.words.banned, bare(word.text))
            menu.addAction(
                "Never write this word", lambda: controller.steer("Ban word", banned=banned)
            ).setEnabled(not word.pinned)
        parts = menu.addMenu("Ask for a part of speech")
        for part in PARTS:
            parts.addAction(part.capitalize(), partial(controller.hint, "part", part))
        menu.addAction("Ask for a first letter or a rhyme…", lambda: self._window.show_panel("word_choice"))
        menu.addSeparator()
        lines = ("other_lines", "lines_like", "finish_line")
        names = (*lines, "rewrite_line", "rewrite_verse", "remove_verse") * bool(word) + (
            "add_verse",
            "type_words",
        )
        menu.addActions([self._window.commands[name] for name in names])
        return menu

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            verses = (
                event.matches(QKeySequence.StandardKey.Paste)
                and "\n" in QApplication.clipboard().text().strip()
            )
            if verses or event.key() in (*_ONWARD, *_THROUGH_THE_LIST, *_OTHER_VERSE, Qt.Key.Key_Escape):
                if event.type() == QEvent.Type.KeyPress:
                    self.workspace.attempt(
                        self._paste if verses else partial(self._press, Qt.Key(event.key()))
                    )
                event.accept()
                return True
        elif (
            event.type() == QEvent.Type.FocusOut and self.field.isVisible() and self.window().isActiveWindow()
        ):
            self._commit()
            self._close(refocus=False)
        return False

    def _choose(self, place: Place, onward: int = 0) -> None:
        found = stops(self.workspace.score, place.verse)
        if not found:
            raise InputError("There is no tune to put words to yet.")
        at = max(0, sum(stop.tick <= place.tick for stop in found) - 1)
        self._stop = found[min(max(at + onward, 0), len(found) - 1)]
        self.controller.choose(Place(place.verse, self._stop.tick))

    def _press(self, key: Qt.Key) -> None:
        place = self.controller.place
        if key in _THROUGH_THE_LIST:
            if text := self.fitting.step(_THROUGH_THE_LIST[key]):
                self.field.setText(text)
                self.field.setModified(True)
            return
        if key in _OTHER_VERSE:
            self._commit()
            self.edit_at(place._replace(verse=min(max(place.verse + _OTHER_VERSE[key], 0), self.rows - 1)))
            return
        if key != Qt.Key.Key_Escape:
            self._commit(as_it_is=not _ONWARD[key])
        if not _ONWARD.get(key):
            self._close()
        elif self._sent:
            # Where the next word falls depends on the answer. Meanwhile the box stays, so no key goes astray.
            self.field.clear()
            self.fitting.hide()
            self.controller.when_idle(partial(self._go_on, _ONWARD[key]))
        else:
            self.edit_at(place, _ONWARD[key])

    def _go_on(self, direction: int) -> None:
        if self.field.isVisible() and self._sent:
            typed = self.field.text()
            self.edit_at(self.controller.place, len(self._sent.split()) if direction > 0 else direction)
            if typed:
                self.field.setText(typed)
                self.field.setModified(True)

    def _commit(self, as_it_is: bool = False) -> None:
        if not self.field.isVisible():
            return
        text, modified = self.field.text().strip(), self.field.isModified()
        self.field.setModified(False)
        if modified and text:
            self._sent = f"{self._sent} {text}".strip()
            self.controller.pin(self.controller.place, self._sent)
        elif self._stop.word and not self._sent and (modified or as_it_is):
            self._set_pinned(bool(text))

    def _set_pinned(self, pinned: bool) -> None:
        verse, tick = self.controller.place
        if verse < len(self.workspace.score.verses):
            self.workspace.apply(words.set_pinned(self.workspace.project, verse, tick, tick + 1, pinned))

    def _take(self, text: str) -> None:
        self._close()
        self.controller.pin(self.controller.place, text)

    def _paste(self) -> None:
        self._close()
        self.controller.edit(
            "Paste words", f"{SETTING}:lay_words", QApplication.clipboard().text(), *self.controller.place
        )

    def _close(self, refocus: bool = True) -> None:
        self.workspace.jobs.cancel("fitting")
        self.field.setModified(False)
        if refocus and self.field.hasFocus():
            self.timeline.setFocus()
        self.field.hide()
        self.fitting.hide()

    def _place_field(self) -> None:
        x = max(GUTTER, min(self.axis.x(self.controller.place.tick) - 4, self.width() - _WIDTH))
        self.field.setGeometry(x, self.row_y(self.controller.place.verse) - 1, _WIDTH, ROW + 2)
        self.fitting.setFixedWidth(_WIDTH)
        self.fitting.move(self.mapTo(self.timeline, QPoint(x, self.height())))
