"""Controls for musical values: keys, time signatures, pitches, and sliders between two words."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSlider, QWidget

from chimp_studio.errors import InputError
from chimp_studio.music import MODES, PITCHES, Key, Meter, parse_pitch
from chimp_studio.music.pitch import parse_spelling, spelling_name
from chimp_studio.ui.widgets import Dropdown, NumberField, label
from chimp_studio.workspace.composing import SEEDS

METERS = tuple(Meter.parse(text) for text in ("4/4", "3/4", "2/4", "2/2", "3/2", "6/8", "9/8"))
# Each natural comes before its flat and sharp, so that typing its letter finds it first.
_TONICS = tuple(map(parse_spelling, "C Cb C# D Db D# E Eb F F# G Gb G# A Ab A# B Bb".split()))  # noqa: SIM905


class KeyField(QWidget):
    """A tonic and a mode. A pair that would need double accidentals becomes its simpler twin."""

    def __init__(self, name: str, chosen: Callable[[Key], object] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        changed = (lambda _: chosen(self.value)) if chosen else None
        self.tonic = Dropdown(f"{name}: tonic", ((spelling_name(tonic), tonic) for tonic in _TONICS), changed)
        self.mode = Dropdown(f"{name}: mode", ((mode, mode) for mode in MODES), changed)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.tonic, 2)
        layout.addWidget(self.mode, 3)
        self.setFocusProxy(self.tonic)

    @property
    def value(self) -> Key:
        key = Key(self.tonic.value - MODES[self.mode.value], self.mode.value)
        return key if abs(key.fifths) <= 7 else Key.on(key.tonic, key.mode)

    def show_value(self, key: Key) -> None:
        self.tonic.show_value(key.tonic_spelling, spelling_name(key.tonic_spelling))
        self.mode.show_value(key.mode)


def meter_field(chosen: Callable[[Meter], object] | None = None) -> Dropdown:
    return Dropdown("Time", ((str(meter), meter) for meter in METERS), chosen)


def seed_field(chosen: Callable[[int], object] | None = None) -> NumberField:
    field = NumberField("Seed", 0, SEEDS - 1, chosen)
    field.setToolTip("Any number. Another gives other music; the same seed and pins give the same music")
    return field


class PitchField(NumberField):
    def __init__(self, name: str, chosen: Callable[[int], object] | None = None) -> None:
        super().__init__(name, PITCHES[0], PITCHES[-1], chosen)

    def textFromValue(self, value: int) -> str:
        return str(Key(-1).spell(value))

    def valueFromText(self, text: str) -> int:
        return parse_pitch(text).pitch

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        try:
            acceptable = parse_pitch(text).pitch in PITCHES
        except InputError:
            acceptable = False
        return QValidator.State.Acceptable if acceptable else QValidator.State.Intermediate, text, position


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class CaptionedSlider(QWidget):
    """A slider under two captions. `chosen` hears the user's value when the handle is let go."""

    def __init__(
        self, name: str, ends: tuple[str, str], steps: range, chosen: Callable[[int], object]
    ) -> None:
        super().__init__()
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(name)
        self.slider.setRange(steps[0], steps[-1])
        self.slider.setPageStep(max(1, len(steps) // 8))
        self.slider.setTracking(False)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(lambda value: chosen(value))
        self.captions = label(ends[0], "hint"), label(ends[1], "hint")
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for column, side in enumerate((Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)):
            self.captions[column].setWordWrap(False)
            layout.addWidget(self.captions[column], 0, column, side)
        layout.addWidget(self.slider, 1, 0, 1, 2)

    def show_value(self, value: int) -> None:
        if not self.slider.isSliderDown():
            self.slider.blockSignals(True)
            self.slider.setValue(value)
            self.slider.blockSignals(False)


class ValueSlider(CaptionedSlider):
    """A slider whose right-hand caption is its value, written by a template such as "{} notes"."""

    def __init__(self, name: str, template: str, steps: range, chosen: Callable[[int], object]) -> None:
        super().__init__(name, (name, ""), steps, chosen)
        self._template = template
        self.slider.sliderMoved.connect(self._write)

    def show_value(self, value: int) -> None:
        super().show_value(value)
        if not self.slider.isSliderDown():
            self._write(value)

    def _write(self, value: int) -> None:
        self.captions[1].setText(self._template.format(value))
