"""Opening and saving projects, without ever losing work."""

import re
from pathlib import Path
from typing import Literal

from PySide6.QtWidgets import QFileDialog, QMessageBox, QProgressDialog

from chimp_studio import formats
from chimp_studio.document.project import Project
from chimp_studio.document.revising import with_controls
from chimp_studio.files import is_write_protected, resource
from chimp_studio.formats.options import Opened
from chimp_studio.formats.references import without_missing
from chimp_studio.ui.files.importing import import_file
from chimp_studio.ui.style_field import remembered_style
from chimp_studio.ui.widgets import ask
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import composing
from chimp_studio.workspace.events import Event
from chimp_studio.workspace.session import NOTES

RECENT = 8
_SAVE_WAIT = 0.1  # seconds: long enough for the answer to an edit, and too short to be felt
_Button = QMessageBox.StandardButton
Stamp = tuple[int, int] | None
Purpose = Literal["open", "harmonise", "mark"]
_TITLES = {"open": "Open", "harmonise": "Choose a tune to harmonise", "mark": "Choose the work to mark"}


def _stamp(path: Path | None) -> Stamp:
    """What tells one saved state of a file from another."""
    if path is None or not path.is_file():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size


class Documents:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._workspace = window, window.workspace
        self.saving, self.opened_to_mark = Event(), Event()
        self.stamp: Stamp = None
        self._due: Path | None = None  # where the project will be saved, once its notes are written
        window.guard = self._may_discard
        for event in (self._workspace.loaded, self._workspace.saved):
            event.connect(self._note_file)
        for event in (self._workspace.saved, window.timeline.paused):
            event.connect(self._show_title)
        self._note_file()
        self._show_title()

    @property
    def name(self) -> str:
        path = self._workspace.path
        return path.stem if path else self._workspace.score.title or "Untitled"

    @property
    def recent(self) -> list[Path]:
        listed = self._window.settings.value("recent")
        return [Path(line) for line in listed.split("\n") if line] if isinstance(listed, str) else []

    def choose(self, purpose: Purpose = "open") -> None:
        patterns = " ".join(f"*{extension}" for extension in formats.READERS)
        path, _ = QFileDialog.getOpenFileName(
            self._window, _TITLES[purpose], self._window.folder, f"Music ({patterns});;All files (*)"
        )
        if path:
            self.open(Path(path), purpose)

    def open(self, path: Path, purpose: Purpose = "open") -> None:
        path = path.absolute()
        if path.suffix.lower() == formats.PROJECT:
            self._workspace.attempt(lambda: self._take(path, purpose, formats.read(path)))
        else:
            import_file(self._window, path, lambda project: self._take(path, purpose, self._styled(project)))

    def save(self) -> bool:
        """True if the project is on disk now. During a long take it is saved as soon as that ends."""
        path = self._due or self._workspace.path
        if path is None or not path.parent.is_dir():
            return self.save_as()
        if self._due:
            return self._write_when_settled(path)
        if self._workspace.project.arrangement and not self._arranged:
            # An arrangement cannot be turned back into its hymn, so it does not silently replace that.
            return self.save_as(f"{self.name} - arranged")
        if is_write_protected(path):
            buttons = {_Button.Save: "Save as another file…", _Button.Cancel: "Cancel"}
            answer = ask(self._window, f"“{path.name}” is write-protected.", buttons)
            return answer == _Button.Save and self.save_as()
        if _stamp(path) not in (self.stamp, None):
            text = f"“{path.name}” has been changed by another window or program since you opened it."
            buttons = {
                _Button.Save: "Save as another file…",
                _Button.Discard: "Replace it",
                _Button.Cancel: "Cancel",
            }
            answer = ask(self._window, text, buttons)
            if answer != _Button.Discard:
                return answer == _Button.Save and self.save_as()
        return self._write_when_settled(path)

    def save_as(self, name: str = "") -> bool:
        path = choose_destination(
            self._window, "Save as", name or self.name, "CHiMP Studio projects", formats.PROJECT
        )
        return path is not None and self._write_when_settled(path)

    def _styled(self, imported: Project) -> Opened:
        return Opened(with_controls(imported, style=remembered_style(self._window)))

    def _write_when_settled(self, path: Path) -> bool:
        workspace = self._workspace
        if workspace.jobs.settle(NOTES, seconds=_SAVE_WAIT):
            return self._write(path)
        self._due = path
        workspace.once_settled(self._write_due, "save")
        workspace.say(f"{path.name} will be saved as soon as the notes are written.")
        return False

    def _write_due(self) -> None:
        if self._due:
            self._write(self._due)

    def _wait_for_save(self) -> bool:
        """Let a save that is due happen, with the window alive. False if it failed or was not waited for."""
        dialog = QProgressDialog("Saving as soon as the notes are written…", "Cancel", 0, 0, self._window)
        dialog.setWindowTitle("CHiMP Studio")
        self._workspace.once_settled(dialog.accept, "wait for save")
        dialog.exec()
        self._workspace.once_settled(lambda: None, "wait for save")
        dialog.deleteLater()
        return not (self._due or self._workspace.modified)

    def _write(self, path: Path) -> bool:
        workspace, self._due = self._workspace, None
        self.saving.emit()
        if not workspace.attempt(lambda: formats.write(workspace.project, path)):
            return False
        workspace.mark_saved(path)
        workspace.say(f"Saved {path.name}")
        return True

    def _take(self, path: Path, purpose: Purpose, opened: Opened) -> None:
        # Asked only now, since reading takes a while and may fail.
        if self._window.guard and not self._may_discard(f" before “{path.stem}” opens"):
            return
        example = path.is_relative_to(resource("examples"))
        self._workspace.load(opened.project, None if opened.imported or example else path)
        if not example:
            self._remember(path)
        _tell_of(self._window, opened)
        lone_tune = opened.imported and sum(map(bool, opened.project.score.voices)) == 1
        if purpose == "mark":
            self.opened_to_mark.emit()
        elif purpose == "harmonise" or lone_tune:
            self._workspace.attempt(lambda: composing.harmonize(self._workspace))
        elif not all(opened.project.score.voices):
            self._workspace.say("Press Harmonise to write the other voices.")

    def _may_discard(self, occasion: str = "") -> bool:
        if self._due:
            return self._wait_for_save()
        if not self._workspace.modified:
            return True
        buttons = {_Button.Save: "Save", _Button.Discard: "Don’t save", _Button.Cancel: "Cancel"}
        answer = ask(self._window, f"Save your changes to “{self.name}”{occasion}?", buttons)
        if answer == _Button.Save:
            return self.save() or (self._due is not None and self._wait_for_save())
        return answer == _Button.Discard

    def _note_file(self) -> None:
        self.stamp = _stamp(self._workspace.path)
        # Whether the file is known to hold an arrangement.
        self._arranged = self._workspace.project.arrangement is not None and not self._workspace.modified
        if self._workspace.path:
            self._remember(self._workspace.path)

    def _remember(self, path: Path) -> None:
        # The list is kept as lines of text, which would turn such a name into another.
        if re.search(r"[\n\ud800-\udfff]", str(path)):
            return
        paths = dict.fromkeys([path, *self.recent])
        self._window.settings.setValue("recent", "\n".join(map(str, list(paths)[:RECENT])))
        self._window.settings.setValue("folder", str(path.parent))

    def _show_title(self) -> None:
        self._window.setWindowTitle(f"{self.name.replace('[*]', '[*][*]')}[*] – CHiMP Studio")
        self._window.setWindowModified(self._workspace.modified)


def _tell_of(window: MainWindow, opened: Opened) -> None:
    """Say what the musician should know about a file that has just been opened."""
    missing = without_missing(opened.project)[1]
    advice = ["Put what is missing in the project’s folder, and open it again."] * bool(missing)
    if remarks := [*opened.report, *missing, *advice]:
        window.workspace.warn(" ".join(remarks))


def choose_destination(window: MainWindow, title: str, name: str, kind: str, extension: str) -> Path | None:
    """Ask where to write a file. The extension is added before the question about replacing one is asked."""
    dialog = QFileDialog(window, title, window.folder, f"{kind} (*{extension})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(extension[1:])
    # What Windows refuses in a name, within the 255 bytes that any script may take.
    stem = re.sub(r'[\x00-\x1f\\/:*?"<>|]', " ", name)[:60].strip(". ")
    dialog.selectFile((stem or "Untitled") + extension)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    if not chosen:
        return None
    path = Path(chosen[0])
    if path.suffix.lower() == extension:
        return path
    # A name such as "Psalm 23 v.2" seems to the dialog to have an extension already.
    path = path.with_name(path.name + extension)
    buttons = {_Button.Cancel: "Cancel", _Button.Discard: "Replace it"}
    if path.exists() and ask(window, f"“{path.name}” already exists.", buttons) != _Button.Discard:
        return None
    return path
