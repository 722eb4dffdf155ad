"""Choosing a choir: one of the usual ones, or two to six voices with the musician's own names and ranges."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from chimp_studio.document.limits import check_range
from chimp_studio.errors import InputError
from chimp_studio.music import SATB, Choir
from chimp_studio.music.choir import CHOIRS, VOICE_COUNTS
from chimp_studio.ui.fields import PitchField
from chimp_studio.ui.widgets import Dropdown, NumberField, button, form, label

_LONGEST_NAME = 24  # letters; a name is printed beside its staff


class ChoirField(QWidget):
    """`chosen` hears only the user; `changed` is emitted for `show_value` too."""

    changed = Signal()

    def __init__(self, choir: Choir = SATB, chosen: Callable[[Choir], object] | None = None) -> None:
        super().__init__()
        self.setAccessibleName("Choir")
        self._chosen, self._usual = chosen, [Choir.parse(letters) for letters in CHOIRS]
        self.list = Dropdown("Choir", (), self._choose)
        self.own = button("Voices…", self._ask)
        self.own.setToolTip("Two to six voices, with your own names and ranges")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.list, 1)
        layout.addWidget(self.own)
        self.setFocusProxy(self.list)
        self._own: Choir | None = None
        self.value = choir
        self._fill()

    def show_value(self, choir: Choir) -> None:
        if choir != self.value:
            self.value = choir
            self._fill()
            self.changed.emit()

    def voice_field(
        self, name: str, voice: int = 0, chosen: Callable[[int], object] | None = None
    ) -> Dropdown:
        """A list of the voices of whichever choir is shown. The lowest voice stays the lowest."""
        field = Dropdown(name, (), chosen)

        def follow() -> None:
            old, last = field.currentText(), len(self.value) - 1
            place = last if field.currentIndex() == field.count() - 1 else min(field.currentIndex(), last)
            field.set_options((each.name, index) for index, each in enumerate(self.value))
            field.setCurrentIndex(field.findText(old) if field.findText(old) >= 0 else place)

        follow()
        field.setCurrentIndex(voice)
        self.changed.connect(follow)
        return field

    def _fill(self) -> None:
        """The musician's own choir stays on the list while others are tried."""
        if self.value not in self._usual:
            self._own = self.value
        options = [(str(choir), choir) for choir in self._usual]
        if self._own:
            options.append((f"{self._own}{', own ranges' * (str(self._own) in CHOIRS)}", self._own))
        self.list.set_options(options)
        self.list.show_value(self.value)

    def _choose(self, choir: Choir) -> None:
        if choir != self.value:
            self.show_value(choir)
            if self._chosen:
                self._chosen(choir)

    def _ask(self) -> None:
        ChoirDialog(self, self.value, self._choose).open()


class ChoirDialog(QDialog):
    def __init__(self, parent: QWidget, choir: Choir, chosen: Callable[[Choir], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Voices")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(400)
        self._choir, self._chosen = choir, chosen
        self.count = NumberField("Voices", VOICE_COUNTS[0], VOICE_COUNTS[-1], lambda _: self._show_rows())
        self.count.show_value(len(choir))
        self.rows: list[tuple[QLineEdit, PitchField, PitchField]] = []
        grid = QGridLayout()
        grid.setColumnStretch(0, 1)
        for column, heading in enumerate(("Name", "Lowest", "Highest")):
            grid.addWidget(label(heading, "hint"), 0, column)
        for index in range(VOICE_COUNTS[-1]):
            voice, number = choir[min(index, len(choir) - 1)], index + 1
            name = QLineEdit(voice.title if index < len(choir) else "", maxLength=_LONGEST_NAME)
            name.setAccessibleName(f"Name of voice {number}")
            low, high = (PitchField(f"{end} note of voice {number}") for end in ("Lowest", "Highest"))
            low.show_value(voice.low)
            high.show_value(voice.high)
            self.rows.append((name, low, high))
            for column, field in enumerate(self.rows[-1]):
                grid.addWidget(field, number, column)
        self.problem = label(role="problem")
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self._attempt)
        buttons.rejected.connect(self.reject)
        page = QVBoxLayout(self)
        page.addWidget(label("Middle C is C4. The voices are put in order from the highest down.", "hint"))
        page.addLayout(form(self.count))
        page.addLayout(grid)
        page.addStretch()
        page.addWidget(self.problem)
        page.addWidget(buttons)
        self._show_rows()

    def _show_rows(self) -> None:
        for index, fields in enumerate(self.rows):
            for field in fields:
                field.setVisible(index < self.count.value())

    def _attempt(self) -> None:
        try:
            choir = self._typed()
        except InputError as error:
            self.problem.setText(str(error))
            return
        self.accept()
        self._chosen(choir)

    def _typed(self) -> Choir:
        parts = []
        for field, low, high in self.rows[: self.count.value()]:
            name = " ".join(field.text().split())
            if not name:
                raise InputError("Each voice needs a name.")
            # A name that was only shown with a capital keeps its form within a sentence.
            name = next((voice.name for voice in self._choir if voice.title == name), name)
            check_range(name, low.value(), high.value())
            parts.append((name, low.value(), high.value()))
        if parts == [voice[:3] for voice in self._choir]:
            return self._choir
        return Choir.of(sorted(parts, key=lambda part: -part[1] - part[2]))
