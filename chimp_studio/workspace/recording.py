"""What the musician plays, turned into pins as it is played, or kept as a piece afterwards."""

from collections import deque
from dataclasses import replace

from chimp_studio.document.pins import Edit, pin_note
from chimp_studio.document.project import Project
from chimp_studio.music import PITCHES, SATB, Choir, Note
from chimp_studio.playback.reports import Harmonized, KeyMoved
from chimp_studio.playback.transcription import PlayedChord, PlayedNote, performance_score, quantise
from chimp_studio.workspace.session import Workspace

_REMEMBERED_STROKES = 32
_TAP_SECONDS = 0.4
_MOST_CHORDS = 8000


class Recording:
    """One take, which is one step to undo. In a loop, each pass plays over the one before."""

    def __init__(self, workspace: Workspace, grid: int, voice: int, start: int) -> None:
        self._workspace, self._grid, self._voice, self._start = workspace, grid, voice, start
        self._strokes: list[PlayedNote] = []
        self._pinned: list[tuple[int, Note]] = []

    def key_moved(self, key: KeyMoved, span: tuple[int, int] | None) -> None:
        """`span` is the ticks that repeat, if any do."""
        if key.tick is None or key.pitch not in PITCHES:
            return
        tick, end = key.tick, span[1] if span else self._workspace.score.length
        at_the_turn = tick >= end - self._grid / 2
        if key.down:
            if span and at_the_turn:
                # It is an early first note of the next pass.
                tick -= end - span[0]
            if self._strokes and span and tick < self._strokes[-1].start - self._grid / 2:
                self.finish(end)
            if tick >= self._start - self._grid / 2 or (span and tick >= span[0] - self._grid / 2):
                self._strokes.append(PlayedNote(key.pitch, key.at, tick))
        else:
            last = self._strokes[-1] if self._strokes else None
            if span and last and last.start < span[0] and key.at - last.at < _TAP_SECONDS and at_the_turn:
                # That early note is over before its pass has begun.
                tick = span[0]
            self._lift({key.pitch}, tick, end)
        self._pin()

    def finish(self, tick: float) -> None:
        """End the pass, and with it the notes that are still held."""
        self._lift({stroke.pitch for stroke in self._strokes}, tick, tick)
        self._pin()
        self._strokes, self._pinned = [], []

    def _lift(self, pitches: set[int], tick: float, end: float) -> None:
        for index, stroke in enumerate(self._strokes):
            if stroke.end is None and stroke.pitch in pitches:
                wrapped = tick < stroke.start - self._grid / 2
                self._strokes[index] = stroke._replace(end=end if wrapped else min(tick, end))

    def _pin(self) -> None:
        project = self._workspace.project
        pins = quantise(self._strokes, project.score, self._grid, self._voice)
        fresh, self._pinned = [pin for pin in pins if pin not in self._pinned], pins
        for voice, note in fresh:
            project = pin_note(project, voice, note).project
        if fresh:
            region = project.score.region(fresh[0][1].start, max(note.end for _, note in fresh))
            self._workspace.apply(Edit("Record", project, region), gesture=self)
        # Forget what is settled, at a place where no chord is cut in two.
        strokes = self._strokes
        if len(strokes) > _REMEMBERED_STROKES:
            for index in range(1, _REMEMBERED_STROKES // 2):
                if strokes[index - 1].end is None:
                    break
                if strokes[index].start - strokes[index - 1].start > self._grid:
                    del strokes[:index]
                    break


class LivePerformance:
    """The chords of live harmony, as they were played."""

    def __init__(self) -> None:
        self._chords: deque[PlayedChord] = deque(maxlen=_MOST_CHORDS)
        self._choir = SATB
        self._over = False

    def __bool__(self) -> bool:
        return bool(self._chords)

    def begin_anew(self) -> None:
        """The last performance can still be kept until the first chord of the next."""
        self._over = True

    def add(self, answer: Harmonized, voice: int, choir: Choir) -> None:
        """Another number of voices begins another performance."""
        if len(answer.chord) != len(choir):
            return
        if self._over or len(choir) != len(self._choir):
            self._chords.clear()
        self._choir, self._over = choir, False
        self._chords.append(PlayedChord(answer.at, answer.at, answer.chord, voice))

    def key_moved(self, key: KeyMoved) -> None:
        if self._chords and not key.down and key.pitch == (last := self._chords[-1]).pitches[last.voice]:
            self._chords[-1] = last._replace(end=key.at)

    def as_project(self, like: Project) -> Project:
        """A new piece with the key, time, sound and style of `like`."""
        controls = replace(like.controls, bans=(), links=(), passages=(), pulse=None)
        score = performance_score(list(self._chords), replace(like.score, choir=self._choir))
        return replace(like, score=score, controls=controls, takes=())
