"""The Selection page: the voices, pins, chord, cadence, key and linked repeat of what is selected."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from chimp_studio.document import limits, links, markings
from chimp_studio.music import CADENCES, MAX_BARS, Key, Region, position, tick_at
from chimp_studio.music.choir import VOICE_COUNTS
from chimp_studio.ui.fields import KeyField
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.widgets import Dropdown, NumberField, button, form, label, menu_text, plain_tip, row
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import editing, settings
from chimp_studio.workspace.describing import describe


class SelectionPanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.heading = label(role="heading")
        self.voices = [
            button(str(voice + 1), partial(self._toggle_voice, voice)) for voice in range(max(VOICE_COUNTS))
        ]
        for toggle in self.voices:
            toggle.setCheckable(True)
            toggle.setMinimumWidth(1)
        self.chord = QLineEdit(maxLength=24)
        self.chord.setAccessibleName("Chord")
        self.chord.editingFinished.connect(lambda: self.workspace.attempt(self._pin_chord))
        self.cadence = Dropdown(
            "Cadence", [("any", None), *((name, name) for name in CADENCES)], self._pin_cadence
        )
        self.key = KeyField("Phrase’s key", self._set_key)
        self.repeat_bar = NumberField("Again at bar", 0, MAX_BARS)
        self.repeat_interval = NumberField("Semitones up", -24, 24)
        self.link = button("Link", lambda: self.workspace.attempt(self._link))
        self.unlink = button("Unlink", self._unlink)
        self.allow = button("Allow again", self._allow)
        self.link.setToolTip("Repeat the selection there. An edit to either side then changes both")
        self.add(
            self.heading,
            row(*self.voices),
            row(
                self.command_button("Lock", "lock", "lock"),
                self.command_button("Release", "release", "unlock"),
            ),
            row(self.command_button("Forbid notes", "forbid"), self.allow),
            "Harmony",
            form(self.chord, self.cadence, self.key),
            "Repeat",
            form(self.repeat_bar, self.repeat_interval),
            row(self.link, self.unlink),
        )
        self.column.addStretch()
        self._shown: Region | None = None
        self._name_voices()
        self.workspace.voices_changed.connect(self._name_voices)

    @property
    def _region(self) -> Region:
        return self.workspace.selection or self.workspace.score.region()

    def refresh(self) -> None:
        project, score, region = self.workspace.project, self.workspace.score, self.workspace.selection
        self.heading.setText(describe(score, region))
        for voice, toggle in enumerate(self.voices):
            toggle.setChecked(region is None or voice in region.voices)
        for widget in (self.chord, self.key, self.repeat_bar, self.repeat_interval, self.link):
            widget.setEnabled(region is not None)
        phrase = markings.phrase_around(score, region.start)[1] if region else None
        self.cadence.setEnabled(phrase is not None)
        self.cadence.show_value(phrase.cadence if phrase else None)
        self.key.show_value(score.key_at(region.start if region else 0))
        self.unlink.setEnabled(bool(links.links_at(project, self._region)))
        self.allow.setEnabled(bool(limits.bans_at(project, self._region)))
        if not self.chord.isModified():
            pin = score.chord_pin_at(region.start) if region else None
            self.chord.setText(pin.text if pin else "")
            self.chord.setPlaceholderText("V7, ii6, Gm/Bb…" if region else "select a beat")
        if region and region != self._shown:
            self.repeat_bar.show_value(position(score.bars, region.end - 1)[0] + 1)
        self._shown = region

    def _name_voices(self) -> None:
        choir = self.workspace.score.choir
        for index, toggle in enumerate(self.voices):
            toggle.setVisible(index < len(choir))
        for toggle, voice, initial in zip(self.voices, choir, choir.labels, strict=False):
            toggle.setText(menu_text(initial))
            toggle.setAccessibleName(f"Include the {voice.name}")
            toggle.setToolTip(plain_tip(toggle.accessibleName()))

    def _toggle_voice(self, voice: int) -> None:
        voices = tuple(sorted(set(self._region.voices) ^ {voice}))
        self.workspace.select(self._region._replace(voices=voices) if voices else None)

    def _pin_chord(self) -> None:
        # The field is left by clicking elsewhere, which may already have moved the selection.
        if self.chord.isModified() and (region := self._shown) and region.end <= self.workspace.score.length:
            self.chord.setModified(False)
            first, last = (markings.beat_at(self.workspace.score, t) for t in (region.start, region.end - 1))
            settings.pin_chord(self.workspace, first._replace(end=last.end), self.chord.text())

    def _pin_cadence(self, cadence: str | None) -> None:
        if phrase := markings.phrase_around(self.workspace.score, self._region.start)[1]:
            self.workspace.apply(markings.set_cadence(self.workspace.project, phrase, cadence))

    def _set_key(self, key: Key) -> None:
        if region := self.workspace.selection:
            first, last = (
                markings.phrase_around(self.workspace.score, t)[0] for t in (region.start, region.end - 1)
            )
            settings.set_key_of(self.workspace, first._replace(end=last.end), key)

    def _link(self) -> None:
        """The repeat begins on the same beat of its bar as the selection does."""
        bars, number = self.workspace.score.bars, self.repeat_bar.value()
        last, beat = position(bars, bars[-1].start)[0], position(bars, self._region.start)[1]
        if number > last:
            meter = bars[-1].meter
            tick = bars[-1].start + (number - last) * meter.bar_ticks + round((beat - 1) * meter.unit_ticks)
        else:
            tick = tick_at(bars, number, beat)
        editing.repeat(self.workspace, tick, self.repeat_interval.value())

    def _unlink(self) -> None:
        project = self.workspace.project
        self.workspace.apply(links.remove_links(project, links.links_at(project, self._region)))

    def _allow(self) -> None:
        project = self.workspace.project
        self.workspace.apply(limits.allow(project, limits.bans_at(project, self._region)))
