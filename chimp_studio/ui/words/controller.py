"""What the words' widgets share: the chosen word, the copied spans, and the edits that wait on the worker."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QTimer

from chimp_studio.document import words
from chimp_studio.document.pins import Edit
from chimp_studio.document.project import Project
from chimp_studio.document.words import WordsResult
from chimp_studio.downloads import Download
from chimp_studio.text.controls import Hint
from chimp_studio.text.language import catalogue
from chimp_studio.text.quotes import Quote
from chimp_studio.text.singing.underlay import Verse
from chimp_studio.workspace import Workspace
from chimp_studio.workspace.events import Event

WORKER = "words"
WRITING = "chimp_studio.document.words_writing"
SETTING = "chimp_studio.document.words_setting"
WHY = (
    "A language model writes words that make sense, on any subject that you give it. "
    "It runs on this computer, and nothing that you type is sent anywhere."
)
# How long the idle worker stays: for one who is writing words, and after it has only looked for copies.
_WRITING_MILLISECONDS, _CHECKING_MILLISECONDS = 5 * 60_000, 10_000
_SHORT_QUOTE = 4  # words


class Place(NamedTuple):
    verse: int
    tick: int


class _Edit(NamedTuple):
    name: str
    function: str
    arguments: tuple[Any, ...]
    gesture: object


class WordsController:
    """Edits are answered in turn, each from the project as the one before left it, so that none is lost."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.changed = Event()
        self.place = Place(0, 0)
        self.quotes: list[Quote] = []
        self.typed: dict[Place, str] = {}  # pins that are on their way
        self.progress: float | None = None  # of reading the books
        self.preparing: float | None = None  # the same of a language model
        self.preview: tuple[Verse, ...] | None = None  # the verses, while a language model writes one
        self.offer: Callable[[Download, Callable[[], object]], object] = lambda download, then: then()
        self.corpus_size = 0
        self._requests: deque[_Edit] = deque()
        self._when_idle: Callable[[], None] | None = None
        self._books: object = None
        self._warmed: object = None
        self._quoted: object = None
        self._slow = False
        self._idle = QTimer(singleShot=True)
        self._idle.timeout.connect(self.unload)
        workspace.loaded.connect(self._start_afresh)
        workspace.changed.connect(self._follow)

    @property
    def verse(self) -> int:
        """The chosen verse, or the last one if the empty row is chosen."""
        return max(0, min(self.place.verse, len(self.workspace.score.verses) - 1))

    @property
    def waiting(self) -> str:
        """What the words are waiting for, if it is the books or a language model."""
        if self.progress is not None:
            return f"Reading the books, once only: {self.progress:.0%}"
        return (
            "" if self.preparing is None else f"Preparing the language model, once only: {self.preparing:.0%}"
        )

    @property
    def writing(self) -> bool:
        """Whether a language model is at work on an edit. The books' model is too quick to be stopped."""
        return bool(self._requests) and self._slow

    def choose(self, place: Place) -> None:
        self.place = place
        self.changed.emit()

    def ask(self, channel: str, function: str, *arguments: Any, **callbacks: Any) -> None:
        """Run a job that needs the corpus."""
        self._open_books()
        self._idle.start(_WRITING_MILLISECONDS if self._warmed else _CHECKING_MILLISECONDS)
        self.workspace.jobs.submit(channel, function, *arguments, worker=WORKER, **callbacks)

    def warm_up(self) -> None:
        self._open_books()
        project = self.workspace.project
        download = catalogue.in_use(project.words)
        if self._warmed != (self._books, download) and (not download or download.ready):
            self._warmed = self._books, download
            ended = {"done": lambda _: self._prepared(None), "failed": lambda _: self._prepared(None)}
            self.ask("warm words", f"{WRITING}:warm", project, progress=self._prepared, **ended)

    def _prepared(self, share: float | None) -> None:
        self.preparing = share
        self.changed.emit()

    def edit(self, name: str, function: str, *arguments: Any, gesture: object = None) -> None:
        """Queue an edit whose function takes the project and these arguments, and returns a Worded."""
        download = catalogue.in_use(self.workspace.project.words)
        if download and function.startswith(WRITING) and not download.ready:
            self.typed.clear()
            self.offer(download, lambda: self.edit(name, function, *arguments, gesture=gesture))
            return
        self._requests.append(_Edit(name, function, arguments, gesture))
        if len(self._requests) == 1:
            self._send()
            self.changed.emit()

    def stop(self) -> None:
        """Drop the edits that are waiting, and end the work on them."""
        if self.writing:
            self.abort("words")
            self._drop_edits()
            self.workspace.say("Stopped; the words are as they were.")
            self.changed.emit()

    def abort(self, channel: str) -> None:
        """End a job at once. A language model's takes the worker with it, so that is made ready again."""
        if self.workspace.jobs.pending(channel) and catalogue.in_use(self.workspace.project.words):
            self.workspace.jobs.abort(channel)
            self._warmed = None
            self.warm_up()
        self.workspace.jobs.cancel(channel)

    def unload(self) -> None:
        """Free the memory of the books and the language model, unless they are at work."""
        jobs = self.workspace.jobs
        if jobs.at_work(WORKER):
            self._idle.start()
        else:
            jobs.dismiss(WORKER)
            self._warmed = None

    def set_controls(self, name: str, gesture: object = None, **changes: object) -> None:
        """Change what only later words will heed."""
        self.workspace.apply(Edit(name, words.with_words(self.workspace.project, **changes)), gesture)

    def use_model(self, model: str) -> None:
        def use() -> None:
            self.set_controls("Change words model", model=model)
            self.warm_up()

        if download := catalogue.BY_MODEL.get(model):
            self.offer(download, use)
        else:
            use()

    def when_idle(self, action: Callable[[], None]) -> None:
        """Do something once the edits have been answered, in place of whatever else was waiting for that."""
        if self._requests:
            self._when_idle = action
        else:
            action()

    def pin(self, place: Place, text: str) -> None:
        self.typed[place] = text
        self.edit("Pin words", f"{WRITING}:pin_words", *place, text)
        self.changed.emit()

    def hint(self, kind: str, value: str) -> None:
        """Ask something of the chosen word; an empty value asks it no longer."""
        hint, project = Hint(*self.place, kind, value.strip().lower()), self.workspace.project
        if hint.value:
            self.edit("Ask for a word", f"{WRITING}:add_hint", hint)
        elif len(kept := tuple(old for old in project.words.hints if old[:3] != hint[:3])) < len(
            project.words.hints
        ):
            self.workspace.apply(Edit("Release word", words.with_words(project, hints=kept)))

    def steer(self, name: str, gesture: object = None, **changes: object) -> None:
        self.edit(name, f"{WRITING}:steer", changes, gesture=gesture)

    def set_books(self, **changes: object) -> None:
        self.set_controls("Change books", **changes)
        self.warm_up()

    def add_books(self, paths: list[str]) -> None:
        if paths:
            self.set_books(books=tuple(dict.fromkeys((*self.workspace.project.words.books, *paths))))

    def add_verse(self) -> None:
        self.edit("Write a verse", f"{WRITING}:write_verse")

    def rewrite_verse(self) -> None:
        self.edit("Rewrite verse", f"{WRITING}:write_verse", self.verse)

    def rewrite_line(self) -> None:
        self.edit("Rewrite line", f"{WRITING}:write_verse", self.verse, self.place.tick)

    def pin_verse(self, pinned: bool) -> None:
        project = self.workspace.project
        self.workspace.apply(words.set_pinned(project, self.verse, 0, project.score.length, pinned))

    def remove_verse(self) -> None:
        self.workspace.apply(words.remove_verse(self.workspace.project, self.verse))

    def find_quotes(self) -> None:
        project = self.workspace.project
        shortest = _SHORT_QUOTE if self.workspace.analysis.short_copies else None
        asked = project.score.verses, project.words, project.controls.max_copy.words, shortest
        if asked != self._quoted and any(project.score.verses):
            self._quoted = asked
            self.ask(
                "quotes",
                "chimp_studio.text.quotes:find_quotes",
                *asked,
                done=self._take_quotes,
                failed=_ignore,
            )

    def _take_quotes(self, quotes: list[Quote]) -> None:
        self.quotes = quotes
        self.changed.emit()

    def _follow(self) -> None:
        if self.place.verse > (count := len(self.workspace.score.verses)):
            self.choose(self.place._replace(verse=count))
        if isinstance(self._quoted, tuple) and self._quoted[0] != self.workspace.score.verses:
            self.workspace.jobs.cancel("quotes")
            self._quoted, self.quotes = None, []
        if self.progress is not None and self._books != _books(self.workspace.project):
            self._open_books()

    def _open_books(self) -> None:
        controls, jobs = self.workspace.project.words, self.workspace.jobs
        if self._books != _books(self.workspace.project):
            self._books, self.corpus_size = _books(self.workspace.project), 0
            jobs.abort("books")  # a long build of books that are no longer wanted
            jobs.submit(
                "books",
                f"{WRITING}:prepare",
                controls,
                progress=self._reading,
                done=self._read,
                failed=self._unread,
                worker=WORKER,
            )

    def _reading(self, share: float) -> None:
        self.progress = share
        self.workspace.say(self.waiting)
        self.changed.emit()

    def _read(self, size: int) -> None:
        if self.progress is not None:
            self.workspace.say("The books are read, and will be ready at once from now on." * bool(size))
        self.progress, self.corpus_size = None, size
        self.changed.emit()

    def _unread(self, message: str) -> None:
        self._read(0)
        self.workspace.warn(message)

    def _send(self) -> None:
        request, before = self._requests[0], self.workspace.project
        writes = request.function.startswith(WRITING)
        self._slow = writes and bool(catalogue.in_use(before.words))
        if self._slow:
            self.warm_up()

        def done(worded: WordsResult) -> None:
            if _basis(self.workspace.project) != _basis(before):
                self._send()
                return
            self.workspace.apply(Edit(request.name, worded.into(self.workspace.project)), request.gesture)
            if len(worded.verses) > len(before.score.verses):
                self.place = self.place._replace(verse=len(before.score.verses))
            self._next(" ".join(worded.notes), self.workspace.say)

        self.ask(
            "words",
            request.function,
            before,
            *request.arguments,
            done=done,
            progress=self._show if writes else None,
            failed=lambda message: self._next(message, self.workspace.warn),
        )

    def _show(self, verses: tuple[Verse, ...]) -> None:
        self.preview = verses
        self.changed.emit()

    def _next(self, message: str, tell: Callable[[str], None]) -> None:
        self._requests.popleft()
        self.preview = None
        if message:
            tell(message)
        if self._requests:
            self._send()
        else:
            self.typed.clear()
            action, self._when_idle = self._when_idle, None
            if action:
                self.workspace.attempt(action)
        self.changed.emit()

    def _start_afresh(self) -> None:
        self.workspace.jobs.cancel("words")
        self._drop_edits()
        self.choose(Place(0, 0))

    def _drop_edits(self) -> None:
        self._requests.clear()
        self._when_idle = self.preview = None
        self.typed.clear()


def _books(project: Project) -> object:
    return project.words.scripture, project.words.books


def _basis(project: Project) -> object:
    """All that an answer would overwrite, or that would put it in the wrong place."""
    return project.score.verses, project.words, project.score.bars


def _ignore(_: object) -> None:
    """The job that opens the books reports whatever is wrong with them."""
