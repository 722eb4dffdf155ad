"""Unsaved work is kept on disk, and offered back if the program did not close properly."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox

from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.files import clear_drafts, user_folder, write_atomically
from chimp_studio.formats import project_file
from chimp_studio.ui.files.documents import Documents, Stamp
from chimp_studio.ui.widgets import ask
from chimp_studio.ui.window import MainWindow

DELAY = 2000  # milliseconds from a change to its copy on disk
_Button = QMessageBox.StandardButton


class _Origin(msgspec.Struct):
    """The file that the work belongs to, and its state when last read or saved. Not every path is text."""

    path: bytes = b""
    stamp: Stamp = None


def _lock(copy: Path) -> QLockFile | None:
    """Qt takes over a lock whose process has died."""
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


def _written_at(copy: Path) -> float:
    """0 if there is no such copy; another window may remove its own at any time."""
    with suppress(FileNotFoundError):
        return copy.stat().st_mtime
    return 0


class Autosave(QObject):
    _failed = Signal(str)

    def __init__(self, window: MainWindow, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._workspace, self._documents = window, window.workspace, documents
        # Earlier releases left their copies in a folder of this name.
        self.copy = user_folder("rescue") / f"{os.urandom(8).hex()}.chimp"
        self._lock = _lock(self.copy)
        self._disk = ThreadPoolExecutor(1)
        self._warned = self._closed = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.write)
        self._failed.connect(self._warn)
        self._workspace.changed.connect(self._write_soon)
        self._workspace.saved.connect(self.write)
        window.closing.connect(self._close)

    def write(self) -> "Future[bool]":
        """Bring the copy up to date, away from the window's thread; there is none while all is saved."""
        workspace = self._workspace
        origin = _Origin(os.fsencode(workspace.path or ""), self._documents.stamp)
        return self._disk.submit(self._store, workspace.project if workspace.modified else None, origin)

    def offer(self) -> bool:
        """Offer each piece that a dead window left behind, the newest first, until one is taken."""
        clear_drafts(self.copy.parent)
        # A window that died with nothing to save left only its lock, which goes once it is taken.
        left = [path for path in self.copy.parent.iterdir() if path.suffix in (".chimp", ".lock")]
        for copy in sorted({path.with_suffix(".chimp") for path in left}, key=_written_at, reverse=True):
            if lock := _lock(copy):
                recovered = copy.exists() and self._offer(copy)
                lock.unlock()
                if recovered:
                    return True
        return False

    def report_fault(self, sentence: str) -> None:
        """After an unexpected exception. The work is called safe only once it is."""
        if not self._closed:
            safe = self.write().result()
            self._workspace.warn(f"{'Your work is safe' if safe else 'Save your work now'}. {sentence}")

    def close_keeping_copy(self) -> bool:
        """End without asking what to do with unsaved work. True if some is left to be offered back."""
        kept = self.write().result() and self._workspace.modified
        self._end()
        return kept

    def _offer(self, copy: Path) -> bool:
        data, when = copy.read_bytes(), datetime.fromtimestamp(_written_at(copy))
        try:
            project = project_file.decode(data, copy.name).project
            origin = msgspec.json.decode(data, type=_Origin)
        except (InputError, msgspec.DecodeError):
            damaged = copy.replace(copy.with_suffix(".damaged"))
            self._workspace.warn(
                f"Unsaved work from an earlier session could not be read; it is in {damaged}"
            )
            return False
        path = Path(os.fsdecode(origin.path)) if origin.path else None
        if path:
            self._disk.submit(clear_drafts, path.parent)
        name = path.stem if path else project.score.title or "Untitled"
        text = f"CHiMP Studio closed with unsaved changes to “{name}” ({when:%d %B, %H:%M})."
        answer = ask(
            self._window,
            text,
            {_Button.Open: "Recover", _Button.Discard: "Discard", _Button.Cancel: "Ask later"},
        )
        recovered = answer == _Button.Open and self._window.may_discard()
        if recovered:
            self._workspace.load(project, path, unsaved=True)
            self._documents.stamp = origin.stamp
            copy.replace(self.copy)
        elif answer == _Button.Discard:
            copy.unlink()
        return recovered

    def _write_soon(self) -> None:
        if not self._closed and not self._timer.isActive():
            self._timer.start()

    def _store(self, project: Project | None, origin: _Origin) -> bool:
        try:
            if project is None:
                self.copy.unlink(missing_ok=True)
            else:
                # Not laid out or checked as a saved file is, which would hold up the window on a long piece.
                # It never leaves this computer, so the paths of its style and books stay as they are.
                document = {
                    "format": project_file.FORMAT,
                    "version": project_file.VERSION,
                    "project": project,
                }
                write_atomically(self.copy, msgspec.json.encode(document | msgspec.structs.asdict(origin)))
        except (OSError, ValueError, TypeError) as error:
            self._failed.emit(getattr(error, "strerror", str(error)))
            return False
        return True

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            self._workspace.warn(
                f"Your changes cannot be saved automatically ({reason}), so save them often."
            )

    def _close(self) -> None:
        if not self._closed:
            self._disk.submit(self._store, None, _Origin())
            self._end()

    def _end(self) -> None:
        self._closed = True
        self._timer.stop()
        self._disk.shutdown()
        if self._lock:
            self._lock.unlock()
