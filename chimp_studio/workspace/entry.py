"""Typing notes as in MuseScore: at the cursor in note input, and otherwise on the selected note."""

from chimp_studio.document import notes
from chimp_studio.document.bars import long_enough
from chimp_studio.document.markings import phrase_ending
from chimp_studio.document.pins import Edit, pin_note
from chimp_studio.document.revising import extent, notes_in
from chimp_studio.errors import InputError
from chimp_studio.music import QUARTER, REST, Note, Region, note_at
from chimp_studio.music.note import index_range
from chimp_studio.music.pitch import spelling_of
from chimp_studio.workspace.navigation import select_note, sound_at
from chimp_studio.workspace.session import Workspace


class NoteEntry:
    """The length of new notes is `value`, a plain note's ticks, and then a dot or a triplet."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.active = self.dotted = self.triplet = False
        self.value = QUARTER
        self._reset()
        workspace.loaded.connect(self._reset)

    @property
    def duration(self) -> int:
        return self.value * (3 if self.dotted else 2) // (3 if self.triplet else 2)

    def toggle(self) -> None:
        self.active = not self.active
        self._workspace.select(None)

    def choose_value(self, ticks: int) -> None:
        self.value, self.dotted, self.triplet = ticks, False, False
        self._resize_selected(ticks)

    def toggle_dot(self) -> None:
        if chosen := self._selected_note():
            dotted = chosen.duration % 9 == 0
            self._resize_selected(chosen.duration * 2 // 3 if dotted else chosen.duration * 3 // 2)
        else:
            self.dotted, self.triplet = not self.dotted, False

    def toggle_triplet(self) -> None:
        self.dotted, self.triplet = False, not self.triplet

    def grid(self, tick: int) -> int:
        """The ticks between the places where a note of the present length may begin."""
        meter = self._workspace.score.bar_at(tick).meter
        step = min(self.duration if self.triplet else self.value, meter.beat_ticks)
        if self.duration == meter.beat_ticks:
            return self.duration
        return step if self.triplet or meter.beat_ticks % step == 0 else meter.unit_ticks

    def note_for(self, tick: int, pitch: int) -> Note:
        """The note that a click would pin. A beat's length takes in all of a phrase's last chord."""
        score = self._workspace.score
        bar, phrase = score.bar_at(tick), phrase_ending(score, tick)
        if phrase and self.duration == bar.meter.beat_ticks:
            return Note(phrase.tick, phrase.duration, pitch, True)
        start = max(bar.start, tick - bar.offset(tick) % self.grid(tick))
        return Note(start, self.duration, pitch, True).clipped(0, score.length)

    def enter_letter(self, letter: str) -> None:
        workspace = self._workspace
        chosen = self._selected_note()
        before = chosen if chosen and chosen.pitch != REST else self._previous(sounding=True)
        near = before.pitch if before else sum(workspace.project.score.choir.ranges[workspace.voice]) // 2 - 3
        key = workspace.score.key_at(workspace.cursor)
        self.enter_pitch(*notes.letter_pitch(spelling_of(letter), key, near))

    def enter_pitch(self, pitch: int, spelling: int | None = None) -> None:
        """Re-pitch the selected note, or pin a new one at the cursor and go on in note input."""
        workspace = self._workspace
        if chosen := self._selected_note():
            note = chosen._replace(pitch=pitch, spelling=spelling)
            workspace.apply(pin_note(workspace.project, workspace.voice, note))
        else:
            self.active = True
            note = Note(workspace.cursor, self.duration, pitch, True, spelling)
            self._write("Pin rest" if pitch == REST else "Pin note", {workspace.voice: note})
        sound_at(workspace, note.start)

    def enter_chord(self, pitches: dict[int, int]) -> None:
        """Pin a pitch in each of several voices at the cursor, as one step."""
        start = self._workspace.cursor
        self._write(
            "Pin notes", {voice: Note(start, self.duration, pitch) for voice, pitch in pitches.items()}
        )

    def enter_rest(self) -> None:
        workspace = self._workspace
        if workspace.selection and not self.active:
            workspace.apply(notes.silence(workspace.project, workspace.selection))
        else:
            self.enter_pitch(REST)

    def tie(self) -> None:
        """Hold the last note for the present length more, or the selected note through the next."""
        workspace = self._workspace
        if chosen := self._selected_note():
            following = note_at(workspace.score.voices[workspace.voice], chosen.end)
            self._resize_selected(chosen.duration + (following.duration if following else self.duration))
        elif self.active and (last := self._previous()):
            held = last._replace(duration=workspace.cursor + self.duration - last.start)
            self._write("Tie", {workspace.voice: held})
        else:
            raise InputError("Select a note to tie to the next one.")

    def take_back(self) -> None:
        """Delete the note just typed, and put the cursor where it began."""
        workspace, last = self._workspace, self._previous()
        if last and last.pinned:
            workspace.apply(notes.erase(workspace.project, Region(last.start, last.end, (workspace.voice,))))
            workspace.set_cursor(last.start)

    def target(self) -> Region | None:
        """What a key that alters notes acts on: the selection, or in note input the note just typed."""
        if self._workspace.selection or not self.active:
            return self._workspace.selection
        last = self._previous()
        return Region(last.start, last.end, (self._workspace.voice,)) if last else None

    def _reset(self) -> None:
        meter = self._workspace.score.bars[0].meter
        self.active = self.triplet = False
        self.dotted = meter.compound
        self.value = max(meter.unit_ticks * (2 if meter.compound else 1), QUARTER // 4)

    def _write(self, name: str, by_voice: dict[int, Note]) -> None:
        """Pin notes of one length, adding a bar if they need it, and move the cursor past them."""
        workspace = self._workspace
        start, end, _ = extent({voice: (note,) for voice, note in by_voice.items()})
        project = long_enough(workspace.project, end)
        region = project.score.region(start, end if project is workspace.project else project.score.length)
        for voice, note in by_voice.items():
            project = pin_note(project, voice, note).project
        workspace.apply(Edit(name, project, region))
        workspace.select(None)
        workspace.set_cursor(end)

    def _previous(self, sounding: bool = False) -> Note | None:
        workspace = self._workspace
        line = workspace.score.voices[workspace.voice]
        earlier = reversed(line[: index_range(line, 0, workspace.cursor)[1]])
        return next((note for note in earlier if not sounding or note.pitch != REST), None)

    def _selected_note(self) -> Note | None:
        workspace, region = self._workspace, self._workspace.selection
        if self.active or region is None or region.voices != (workspace.voice,):
            return None
        run = notes_in(workspace.score, region).get(workspace.voice, ())
        return run[0] if len(run) == 1 else None

    def _resize_selected(self, duration: int) -> None:
        workspace = self._workspace
        if chosen := self._selected_note():
            workspace.apply(notes.resize(workspace.project, workspace.voice, chosen, duration))
            select_note(workspace, workspace.voice, chosen.start)
