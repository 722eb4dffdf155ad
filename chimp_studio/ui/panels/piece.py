"""The Piece page: its title, key, time, length and tempo, and the choir that sings it."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit

from chimp_studio.document import bars, limits, markings
from chimp_studio.document.pins import Edit
from chimp_studio.document.revising import with_score
from chimp_studio.music import MAX_BARS, QUARTER, Choir
from chimp_studio.music.score import CREDITS
from chimp_studio.ui.choir_field import ChoirField
from chimp_studio.ui.fields import KeyField, PitchField, meter_field, seed_field
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.widgets import Dropdown, NumberField, form, label, row
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import composing, settings

PULSES = (
    ("a chord a beat", None),
    ("every eighth", QUARTER // 2),
    ("every quarter", QUARTER),
    ("every dotted quarter", QUARTER * 3 // 2),
    ("every half", QUARTER * 2),
    ("every dotted half", QUARTER * 3),
    ("every whole note", QUARTER * 4),
)
_LONGEST_UNBROKEN = 10  # letters of a voice’s name that leave room for its range


class PiecePanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        workspace = self.workspace
        self.names = {part: QLineEdit(maxLength=200) for part in CREDITS}
        for part, field in self.names.items():
            field.setAccessibleName(part.replace("_", " ").capitalize())
            field.textEdited.connect(partial(self._name, part))
        self.key = KeyField("Key", self.guarded(partial(settings.set_key, workspace)))
        self.meter = meter_field(self.guarded(partial(settings.set_meter, workspace)))
        self.length = NumberField("Bars", 1, MAX_BARS, self.guarded(self._set_length))
        self.tempo = NumberField("Tempo", 10, 400, self._set_tempo)
        self.tempo.setSuffix(" quarters a minute")
        self.pulse = Dropdown(
            "Chords", PULSES, lambda pulse: composing.recompose(workspace, "Change chord rate", pulse=pulse)
        )
        self.pulse.setToolTip("The harmonic rhythm: how often the chord may change")
        self.seed = seed_field(lambda seed: composing.recompose(workspace, "Change seed", seed=seed))
        self.choir = ChoirField(workspace.score.choir, partial(composing.rearrange, workspace))
        self.choir.setToolTip(
            "Another choir keeps the tune and the chords; the other voices are written anew"
        )
        self.tune = self.choir.voice_field(
            "Tune in the", chosen=lambda voice: composing.rearrange(workspace, self.choir.value, voice)
        )
        self.ranges: list[list[PitchField]] = []
        self._range_rows = QFormLayout()
        self._lay_ranges(workspace.score.choir)
        workspace.voices_changed.connect(lambda: self._lay_ranges(workspace.score.choir))
        self.add(
            form(self.names["title"], self.key, self.meter, self.length, self.tempo, self.pulse, self.seed),
            self.command_button("Transpose…", "transpose"),
            "Choir",
            form(self.choir, self.tune),
            self._range_rows,
            "Credits",
            form(*(self.names[part] for part in CREDITS[1:])),
        )
        self.column.addStretch()

    def refresh(self) -> None:
        score, controls = self.workspace.score, self.workspace.project.controls
        for part, field in self.names.items():
            if field.text() != getattr(score, part):
                field.setText(getattr(score, part))
                field.setCursorPosition(0)
        self.key.show_value(score.key)
        self.meter.show_value(score.bars[0].meter)
        self.length.show_value(bars.bar_count(score))
        self.tempo.show_value(round(score.tempos[0].quarters_per_minute))
        self.pulse.show_value(controls.pulse, f"every {(controls.pulse or 0) / QUARTER:g} quarters")
        self.seed.show_value(controls.seed % composing.SEEDS)
        if not self.workspace.busy:
            self.choir.show_value(score.choir)
            self.tune.show_value(score.tune)
        self._show_ranges(score.choir)

    def _lay_ranges(self, choir: Choir) -> None:
        while self._range_rows.rowCount():
            self._range_rows.removeRow(0)
        self.ranges = []
        for index, voice in enumerate(choir):
            chosen = self.guarded(partial(self._set_range, index))
            self.ranges.append(
                [PitchField(f"{end} {voice.name} note", chosen) for end in ("Lowest", "Highest")]
            )
            name = label(voice.title)
            name.setWordWrap(len(voice.title) > _LONGEST_UNBROKEN)
            self._range_rows.addRow(name, row(*self.ranges[-1]))
        self._show_ranges(choir)

    def _show_ranges(self, choir: Choir) -> None:
        for fields, compass in zip(self.ranges, choir.ranges, strict=True):
            for end, pitch in zip(fields, compass, strict=True):
                end.show_value(pitch)

    def _name(self, part: str, text: str) -> None:
        self.workspace.apply(
            Edit(f"Change {part.replace('_', ' ')}", with_score(self.workspace.project, **{part: text})),
            self.names[part],
        )

    def _set_length(self, count: int) -> None:
        self.workspace.apply(bars.set_bar_count(self.workspace.project, count))

    def _set_tempo(self, tempo: int) -> None:
        self.workspace.apply(markings.set_tempo(self.workspace.project, tempo), self.tempo)

    def _set_range(self, voice: int, _pitch: int) -> None:
        lowest, highest = (field.value() for field in self.ranges[voice])
        self.workspace.apply(
            limits.set_range(self.workspace.project, voice, lowest, highest), self.ranges[voice]
        )
