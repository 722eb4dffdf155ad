"""The open project: its history, its selection, and the model's answers to its edits."""

from collections.abc import Callable
from pathlib import Path

from chimp_studio.compose.recasting import counterparts, moved_voices
from chimp_studio.document.arrangement import confined
from chimp_studio.document.choirs import left_behind, same_voices
from chimp_studio.document.links import carried_over_links
from chimp_studio.document.pins import Edit
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError, complaint
from chimp_studio.harmony.findings import Fault
from chimp_studio.music import Region, Score
from chimp_studio.worker.jobs import COMPOSER, FILES, Jobs
from chimp_studio.worker.tasks import MEND, Task, needed
from chimp_studio.workspace.analysis import Analysis
from chimp_studio.workspace.events import Event
from chimp_studio.workspace.history import History, UndoStep

NOTES, _PRECOMPUTING = "notes", "precomputing"
_FILES_IDLE = 10  # seconds; one export often follows another, and then editing wants the memory back


class Workspace:
    """Everything here, and every event, belongs to one thread."""

    def __init__(self, project: Project, inline: bool = False) -> None:
        self.changed = Event()  # any new project, even one that the model has yet to mend
        self.answered = Event()  # a project that is mended, though a long take may still be following
        self.settled = Event()  # a project that the model has finished with
        self.paused = Event()  # a moment after the last change, as told by whoever has a timer
        self.voices_changed = Event()  # after `changed`, if the choir has other voices
        self.loaded = Event()
        self.saved = Event()
        self.selected = Event()  # the selection, the active voice or the cursor
        self.playhead_moved = Event()
        self.said = Event()  # (text)
        self.warned = Event()  # (text)
        self.chord_wanted = Event()  # (pitch by voice)
        self.passage_wanted = Event()  # (score, region or None)
        self.jobs = Jobs(self.warn, inline)
        self.analysis = Analysis(self.jobs)
        self.history = History(UndoStep("", project))
        self.path: Path | None = None
        self.selection: Region | None = None
        self.voice = project.score.tune
        self.cursor = 0
        self.playhead: int | None = None
        self.in_sight: Callable[[], tuple[int, int] | None] = lambda: None  # ticks, where a long take begins
        self._announced = project.score
        self.analysis.request_broken.connect(self._tell_of_requests)
        self.paused.connect(lambda: self.jobs.dismiss_if_idle(FILES, _FILES_IDLE))
        self._warmed: Project | None = None
        self._when_settled: dict[object, Callable[[], None]] = {}
        self._safe: Project | None = project

    @property
    def project(self) -> Project:
        return self.history.present.project

    @property
    def score(self) -> Score:
        return self.project.score

    @property
    def busy(self) -> bool:
        return bool(self.history.present.tasks)

    @property
    def waiting(self) -> bool:
        """Whether an edit has had no answer yet. While the rest of a long take follows, it is only `busy`."""
        return any(not task.unwritten for task in self.history.present.tasks)

    @property
    def modified(self) -> bool:
        return self.project is not self._safe

    def load(self, project: Project, path: Path | None = None, *tasks: Task, unsaved: bool = False) -> None:
        """Start afresh. `unsaved` marks work that exists nowhere else."""
        self.history = History(UndoStep("", project, tasks))
        self.path, self._safe = path, None if unsaved else project
        self.selection, self.cursor = None, 0
        self._when_settled.clear()
        self.analysis.start_afresh()
        self._announce()
        self.voice = project.score.tune
        self.loaded.emit()
        self.selected.emit()

    def warm_up(self) -> None:
        """Give the composer the present project in a quiet moment, so that the next edit has little to send.

        That also loads what a new key or style needs. Any trouble is left for that edit to report.
        """
        if self._warmed is not self.project and not self.busy:
            self._warmed, job = self.project, "chimp_studio.worker.composing_jobs:warm"
            self.jobs.submit("warm", job, self.project, done=bool, failed=bool, worker=COMPOSER)

    def mark_saved(self, path: Path) -> None:
        self.path, self._safe = path, self.project
        self.saved.emit()

    def apply(self, edit: Edit, gesture: object = None) -> None:
        """Make one undo step, and have its region mended. Steps in a row with one `gesture` merge."""
        if edit.project is not self.project:
            edit = self._completed(edit)
            tasks = [Task(MEND, edit.region)] if edit.region else []
            self.rewrite(edit.name, edit.project, *tasks, gesture=gesture)
            if edit.notice:
                self.warn(edit.notice)

    def precompute_edit(self, edit: Edit) -> None:
        _, project, region, _ = self._completed(edit)
        if region:
            self.precompute(project, Task(MEND, region))

    def precompute(self, project: Project, task: Task) -> None:
        """Let the composer begin on a step that is likely to come, which must report its own trouble."""
        # The thesis's models take long enough to hold up the step that does come.
        if not self.busy and project.controls.model == "studio":
            job = "chimp_studio.worker.tasks:precompute"
            self.jobs.submit(_PRECOMPUTING, job, project, task, done=bool, failed=bool, worker=COMPOSER)

    def rewrite(self, name: str, project: Project, *tasks: Task, gesture: object = None) -> None:
        """Make one undo step whose notes are whatever `tasks` make of `project`."""
        pending = self.history.present.tasks
        if self.history.continues(gesture):
            # A drag starts again from the state before it, so it inherits that state's tasks too.
            pending = self.history.past[-1].tasks + pending
        if project.score.bars is not self.score.bars:
            # The bars have moved under the regions that were pending.
            pending = tuple(_after_rebarring(task, self.score, project.score) for task in pending)
            self.analysis.clear()
        self.history.record(UndoStep(name, project, needed(pending + tasks), gesture))
        self._announce()

    def show(self, project: Project) -> None:
        """Take up another form of the project, such as another section of it, in the same undo step."""
        if project.score is not self.score:
            self.selection, self.cursor = None, 0
            self.analysis.start_afresh()
        self._accept(project)

    def abandon(self, gesture: object) -> None:
        """Take back a gesture, if it is still the latest step."""
        if self.history.continues(gesture):
            self.history.retract()
            self._announce()

    def undo(self) -> None:
        if name := self.history.undo_name:
            self.history.undo()
            self._announce()
            self.say(f"Undid: {name}")

    def redo(self) -> None:
        if name := self.history.redo_name:
            self.history.redo()
            self._announce()
            self.say(f"Redid: {name}")

    def once_settled(self, action: Callable[[], None], kind: str | None = None) -> None:
        """Do something when the model has answered, in place of anything of the same `kind`."""
        if self.busy:
            self._when_settled[kind or action] = action
        else:
            action()

    def select(self, region: Region | None) -> None:
        self.selection = region
        if region:
            self.cursor = region.start
            if self.voice not in region.voices:
                self.voice = region.voices[0]
        self.selected.emit()

    def set_voice(self, voice: int) -> None:
        self.voice = voice
        self.selected.emit()

    def set_cursor(self, tick: int) -> None:
        self.cursor = min(max(tick, 0), self.score.length)
        self.selected.emit()

    def set_playhead(self, tick: int | None) -> None:
        if tick != self.playhead:
            self.playhead = tick
            self.playhead_moved.emit()

    def say(self, text: str) -> None:
        self.said.emit(text)

    def warn(self, text: str) -> None:
        self.warned.emit(text)

    def attempt(self, run: Callable[[], object]) -> bool:
        """Do something for the user, and tell them in a sentence if it cannot be done."""
        try:
            run()
        except (InputError, OSError) as error:
            self.warn(complaint(error))
            return False
        return True

    def close(self) -> None:
        self.jobs.close()

    def _completed(self, edit: Edit) -> Edit:
        return confined(self.project, carried_over_links(self.project, edit))

    def _announce(self) -> None:
        step = self.history.present
        self.analysis.drop_pending()
        self.jobs.cancel(_PRECOMPUTING)
        if step.tasks:
            self.jobs.submit(
                NOTES,
                "chimp_studio.worker.tasks:perform",
                step.project,
                step.tasks,
                self.in_sight(),
                done=lambda answer: self._take_answer(*answer),
                failed=self._refuse,
                worker=COMPOSER,
            )
        else:
            self.jobs.cancel(NOTES)
        old, self._announced = self._announced, self.score
        other_voices = not same_voices(old, self.score)
        if other_voices:
            self._follow_voices(old)
        self._keep_selection_inside()
        self.changed.emit()
        if other_voices:
            self.voices_changed.emit()
            self.selected.emit()
        while self._when_settled and not self.busy:
            self._when_settled.pop(next(iter(self._when_settled)))()
        if not self.waiting:
            self.answered.emit()
        if not self.busy:
            self.settled.emit()

    def _accept(self, project: Project, left: tuple[Task, ...] = ()) -> None:
        if not self.modified:
            self._safe = project
        self.history.present = self.history.present._replace(project=project, tasks=left)
        self._announce()

    def _take_answer(self, project: Project, left: tuple[Task, ...]) -> None:
        notice = left_behind(self.project, project)
        if left and self.waiting:
            # The old notes' chord names would stand over the new ones until the take is finished.
            self.analysis.clear()
            self.analysis.changed.emit()
        self._accept(project, left)
        if notice:
            self.warn(notice)

    def _refuse(self, message: str) -> None:
        if self.history.past:
            self.history.retract()
        else:
            self.history.present = self.history.present._replace(tasks=())
        self._announce()
        self.warn(message)

    def _tell_of_requests(self, faults: list[Fault]) -> None:
        more = f" “Mark an exercise” lists {len(faults) - 1} more that could not be kept." * (len(faults) > 1)
        self.warn(f"{self.score.where(faults[0].tick).capitalize()}: {faults[0].sentence}{more}")

    def _follow_voices(self, old: Score) -> None:
        choir, tune = self.score.choir, self.score.tune
        self.analysis.clear()
        self.voice = counterparts(old, choir, tune).get(self.voice, tune)
        if region := self.selection:
            voices = {self.voice, *moved_voices(region.voices, old, choir, tune)}
            self.selection = region._replace(voices=tuple(sorted(voices)))

    def _keep_selection_inside(self) -> None:
        length, region = self.score.length, self.selection
        self.cursor = min(self.cursor, length)
        if region and region.end > length:
            self.select(region._replace(end=length) if region.start < length else None)


def _after_rebarring(task: Task, old: Score, new: Score) -> Task:
    """A mending now covers the piece, and so does a take that did. A long take starts again."""
    if task.function == MEND:
        return task._replace(region=new.region())
    if task.region and task.region[:2] == (0, old.length):
        task = task._replace(region=task.region._replace(end=new.length))
    return task._replace(unwritten=())
