"""Shows the pages as they will be printed, beside the choices that shape them."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QCheckBox,
    QDialog,
    QDoubleSpinBox,
    QHBoxLayout,
    QVBoxLayout,
)

from chimp_studio.document.arrangement_whole import whole
from chimp_studio.formats import WRITERS
from chimp_studio.formats.options import MARGIN_MM, MOST_FRETS, STAFF_MM, PageLayout, Printing
from chimp_studio.music.choir import KEYBOARD
from chimp_studio.ui.files.documents import choose_destination
from chimp_studio.ui.files.export_job import export
from chimp_studio.ui.files.fields import paper_field
from chimp_studio.ui.files.printing import ask_and_print
from chimp_studio.ui.score.print_settings import CHORD_NAMES, LAYOUT_NAMES, remembered_printing
from chimp_studio.ui.theme import colours
from chimp_studio.ui.widgets import Dropdown, NumberField, button, form, label, room_on_screen, row
from chimp_studio.ui.window import MainWindow
from chimp_studio.worker.jobs import FILES

_CHANNEL, _JOB = "preview", "chimp_studio.formats:preview"
_LAYOUTS = LAYOUT_NAMES | {
    "melody": "Melody with chord symbols",
    "part": "One voice’s part",
    "words": "Words sheet",
}
_GAP = 12  # pixels round each page


class PageView(QAbstractScrollArea):
    """Pages one under another, as wide as there is room. Only those in sight are drawn."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pages")
        self.setObjectName("pages")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.pages: list[bytes] = []
        self._shape = 1.0  # a page's height over its width
        self._pictures: dict[int, QPixmap] = {}

    def show_pages(self, pages: list[bytes]) -> None:
        self.pages = pages
        if pages:
            box = QSvgRenderer(QByteArray(pages[0])).viewBoxF()
            self._shape = box.height() / box.width()
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        top, step = self.verticalScrollBar().value(), round(self._box().height()) + _GAP
        seen = range(top // step, min(len(self.pages), (top + self.viewport().height()) // step + 1))
        self._pictures = {at: self._pictures.get(at) or self._picture(at) for at in seen}
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colours().bar_line)
            for at, picture in self._pictures.items():
                painter.drawPixmap(_GAP, _GAP + at * step - top, picture)

    def _box(self) -> QRectF:
        width = max(1, self.viewport().width() - 2 * _GAP)
        return QRectF(0, 0, width, width * self._shape)

    def _picture(self, at: int) -> QPixmap:
        box, ratio = self._box(), self.devicePixelRatioF()
        picture = QPixmap((box.size() * ratio).toSize())
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.white)
        with QPainter(picture) as painter:
            QSvgRenderer(QByteArray(self.pages[at])).render(painter, box)
        return picture

    def _lay_out(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, len(self.pages) * (round(self._box().height()) + _GAP) + _GAP - height))
        bar.setPageStep(height)
        bar.setSingleStep(40)
        self._pictures = {}
        self.viewport().update()


class PrintPreview(QDialog):
    """Paper, margins and breaks are remembered for every later print and export."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Print preview")
        self._window, self._start = window, remembered_printing(window)
        self._make_fields()
        self.view, self.outcome = PageView(), label(role="hint")
        self.export_button = button("Export PDF…", self._export)
        self.print_button = button("Print…", self._print, role="primary")
        fields = self.staves, self.part, self.chords, self.capo, self.underlaid, self.paper, self.margin
        self._form = form(*fields, self.staff, self.fit)
        column = QVBoxLayout()
        column.addLayout(self._form)
        column.addWidget(self.lines)
        column.addWidget(self.outcome)
        column.addStretch()
        column.addLayout(row(button("Close", self.reject), self.export_button, self.print_button))
        page = QHBoxLayout(self)
        page.addLayout(column, 2)
        page.addWidget(self.view, 4)
        self.resize(QSize(1080, 900).boundedTo(room_on_screen(window)))
        window.workspace.settled.connect(self._ask)
        self.finished.connect(self._leave)
        self._ask()

    @property
    def printing(self) -> Printing:
        return self._start._replace(
            layout=self.staves.value,
            part=self.part.value,
            chords=self.chords.value,
            capo=self.capo.value(),
            underlaid=self.underlaid.value() or None,
            paper=self.paper.value,
            margin_mm=float(self.margin.value()),
            staff_mm=self.staff.value() if self.staff.value() >= STAFF_MM[0] else None,
            pages=self.fit.value() or None,
            lines=self.lines.isChecked(),
        )

    def _make_fields(self) -> None:
        window, start, score = self._window, self._start, whole(self._window.workspace.project).score
        self.staves = Dropdown("Layout", [(text, value) for value, text in _LAYOUTS.items()], self._ask)
        voices = [(voice.title, voice.name) for voice in score.choir if voice.role != KEYBOARD]
        self.part = Dropdown("Voice", voices, self._ask)
        self.chords = Dropdown("Chords", [(text, value) for value, text in CHORD_NAMES.items()], self._ask)
        self.paper = paper_field(window, self._ask)
        self.capo = _count("Capo", MOST_FRETS, "None", self._ask)
        self.underlaid = _count("Verses under the notes", len(score.verses), "Automatic", self._ask)
        self.fit = _count("Fit to pages", 99, "As many as it takes", self._ask)
        self.margin = NumberField("Margins", int(MARGIN_MM[0]), int(MARGIN_MM[1]), self._ask)
        self.margin.setSuffix(" mm")
        self.staff = QDoubleSpinBox(decimals=1, singleStep=0.2, suffix=" mm")
        self.staff.setKeyboardTracking(False)
        self.staff.setAccessibleName("Staff size")
        self.staff.setRange(0, STAFF_MM[1])
        self.staff.setSpecialValueText("Automatic")
        self.staff.valueChanged.connect(self._size_staff)
        self.lines = QCheckBox("Break systems at the lines of the verse")
        self.lines.setChecked(start.lines)
        self.lines.clicked.connect(self._ask)
        self.staves.show_value(start.layout)
        self.chords.show_value(start.chords)
        self.margin.show_value(round(start.margin_mm))
        self._shown_mm, self._automatic, self._verses = STAFF_MM[0], True, len(score.verses)

    def _size_staff(self, value: float) -> None:
        """The first step up from Automatic is to the size that is shown, and the last step down goes back."""
        if 0 < value < STAFF_MM[0]:
            self.staff.setValue(self._shown_mm if self._automatic else 0)
        else:
            self._automatic = not value
            self._ask()

    def _ask(self, *_: object) -> None:
        printing, workspace, settings = self.printing, self._window.workspace, self._window.settings
        notes = printing.layout != "words"
        for field, shown in (
            (self.part, printing.layout == "part"),
            (self.chords, notes),
            (self.capo, notes and printing.chords in ("pinned", "all")),
            (self.underlaid, notes and self._verses > 1),
            (self.staff, notes),
        ):
            self._form.setRowVisible(field, shown)
        self.lines.setVisible(notes)
        settings.setValue("export/paper", printing.paper)
        settings.setValue("print/margin", str(self.margin.value()))
        settings.setValue("print/breaks", "lines" if printing.lines else "even")
        self._answered("Engraving…", ready=False)
        workspace.jobs.submit(
            _CHANNEL,
            _JOB,
            workspace.project,
            printing,
            done=self._show,
            failed=self._refuse,
            worker=FILES,
        )

    def _show(self, layout: PageLayout) -> None:
        count, self._shown_mm = len(layout.pages), layout.staff_mm
        size = f", with staves {layout.staff_mm:.1f} mm high" * (self.staves.value != "words")
        self.view.show_pages(layout.pages)
        self._answered(f"{count} page{'s' * (count > 1)}{size}.", ready=True)

    def _refuse(self, message: str) -> None:
        self.view.show_pages([])
        self._answered(message, ready=False)

    def _answered(self, text: str, ready: bool) -> None:
        self.outcome.setText(text)
        for each in (self.export_button, self.print_button):
            each.setEnabled(ready)

    def _export(self) -> None:
        window, workspace = self._window, self._window.workspace
        name = workspace.path.stem if workspace.path else workspace.score.title or "Chorale"
        if path := choose_destination(window, "Export", name, WRITERS[".pdf"], ".pdf"):
            export(window, path, self.printing)

    def _print(self) -> None:
        ask_and_print(self._window, self.printing)

    def _leave(self) -> None:
        self._window.workspace.settled.disconnect(self._ask)
        self._window.workspace.jobs.cancel(_CHANNEL)


def _count(name: str, most: int, none: str, chosen: Callable[[int], object]) -> NumberField:
    field = NumberField(name, 0, most, chosen)
    field.setSpecialValueText(none)
    return field
