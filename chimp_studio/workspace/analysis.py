"""What the program knows about the present notes: chords, cadences, faults, copies, and what would fit."""

from collections.abc import Callable
from typing import Any

from chimp_studio.corpus.catalogue import present
from chimp_studio.document.project import Project
from chimp_studio.harmony.findings import REQUESTS, ChordName, Copy, Fault, Fit, Review
from chimp_studio.harmony.marks import DEFAULT_RULES, parse_rules
from chimp_studio.music import Region
from chimp_studio.worker.jobs import Jobs
from chimp_studio.workspace.events import Event

CHANNELS = ("fits", "harmony", "copies")
FOLDER_WORKER = "checker"


class Analysis:
    """It is asked for once the notes are on the screen, and never from the worker that composes."""

    def __init__(self, jobs: Jobs) -> None:
        self.changed = Event()
        self.request_broken = Event()  # (faults) for requests that had to give, and had not before
        self.short_copies = False  # whether matches within the limits are wanted too
        self.corpus_folder: str | None = None  # the pieces to check against, in place of Bach's
        self.collections = present()  # those to check against beside Bach's
        self.rules = DEFAULT_RULES  # by which faults are marked
        self._jobs = jobs
        self._asked: dict[str, object] = {}
        self.start_afresh()

    def start_afresh(self) -> None:
        self._broken: set[object] = set()
        self.clear()

    def clear(self) -> None:
        self.chords: tuple[ChordName, ...] = ()
        self.cadences: dict[int, str] = {}
        self.faults: tuple[Fault, ...] = ()
        self.copies: tuple[Copy, ...] = ()
        self.fits: tuple[Fit, ...] = ()
        self.fits_voice: int | None = None
        self.drop_pending()

    def drop_pending(self) -> None:
        """The project has changed, so whatever is on its way is stale."""
        self._asked.clear()
        for channel in CHANNELS:
            self._jobs.cancel(channel)

    @property
    def copies_worker(self) -> str:
        """Reading a folder is slow and must hold up nothing else, so it has a worker of its own."""
        return FOLDER_WORKER if self.corpus_folder else "analyst"

    def check_against(self, folder: str | None) -> None:
        self._jobs.cancel("copies")
        self._jobs.dismiss(FOLDER_WORKER)
        self._asked.pop("copies", None)
        self.corpus_folder, self.copies = folder, ()
        self.changed.emit()

    def mark_by(self, rules: str) -> None:
        self.rules = str(parse_rules(rules))
        self.changed.emit()

    def current(self, channel: str) -> bool:
        return channel in self._asked and not self._jobs.pending(channel)

    def refresh(self, project: Project, heat: Region | None) -> None:
        """Ask for what is not yet known of this project. `heat` is the one voice and span of the heat map."""
        self.refresh_harmony(project)
        options = (self.corpus_folder, self.short_copies, self.collections)
        self._ask("copies", project, options, self._take_copies, self.copies_worker, self._copies_failed)
        if heat:
            self._ask("fits", project, (heat,), lambda fits: self._take_fits(heat.voices[0], fits))

    def refresh_harmony(self, project: Project) -> None:
        """The chords and the marks, which follow an edit sooner than the rest."""
        self._ask("harmony", project, (self.rules,) * (self.rules != DEFAULT_RULES), self._take_harmony)

    def _ask(
        self,
        channel: str,
        project: Project,
        options: tuple[Any, ...],
        take: Callable[[Any], None],
        worker: str = "analyst",
        failed: Callable[[str], None] | None = None,
    ) -> None:
        def done(result: Any) -> None:
            take(result)
            self.changed.emit()

        if self._asked.get(channel) != options:
            self._asked[channel] = options
            name = f"chimp_studio.worker.analysis_jobs:{channel}"
            self._jobs.submit(channel, name, project, *options, done=done, failed=failed, worker=worker)

    def _take_fits(self, voice: int, fits: list[Fit]) -> None:
        self.fits_voice, self.fits = voice, tuple(fits)

    def _take_harmony(self, found: Review) -> None:
        self.chords, self.cadences, self.faults = tuple(found.chords), found.cadences, tuple(found.faults)
        broken = {(f.rule, f.tick, f.voices): f for f in found.faults if f.rule in REQUESTS}
        known, self._broken = self._broken, set(broken)
        if new := [fault for place, fault in broken.items() if place not in known]:
            self.request_broken.emit(new)

    def _take_copies(self, copies: list[Copy]) -> None:
        self.copies = tuple(copies)

    def _copies_failed(self, message: str) -> None:
        if self.corpus_folder:
            self.check_against(None)
        self._jobs.complain(message)
