"""The Edit menu: undo, the clipboard, pins, bars and the selection."""

from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from chimp_studio.document import clipboard, notes
from chimp_studio.document.revising import whole
from chimp_studio.ui.commands import Command, Keys
from chimp_studio.ui.timeline.roll_editor import RollEditor
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import editing


def install(window: MainWindow, roll: RollEditor) -> None:
    workspace, entry = window.workspace, window.entry

    def has_selection() -> bool:
        return workspace.selection is not None

    def copy() -> None:
        data = QMimeData()
        data.setData(clipboard.MIME_TYPE, clipboard.copy(workspace.score, editing.selected(workspace)))
        QGuiApplication.clipboard().setMimeData(data)

    def cut() -> None:
        copy()
        workspace.apply(notes.erase(workspace.project, editing.selected(workspace), "Cut"))

    def paste() -> None:
        data = QGuiApplication.clipboard().mimeData()
        editing.paste(workspace, bytes(data.data(clipboard.MIME_TYPE).data()) if data else b"")

    def delete() -> None:
        if entry.active:
            entry.take_back()
        else:
            workspace.apply(notes.erase(workspace.project, editing.selected(workspace)))

    def escape() -> None:
        if not roll.cancel_drag():
            entry.active = False
            window.banner.hide()
            workspace.select(None)

    def lock(edit: editing.NoteEdit, voice_only: bool = False) -> None:
        region = (
            editing.active_voice(workspace) if voice_only else workspace.selection or whole(workspace.score)
        )
        workspace.apply(edit(workspace.project, region))

    def transpose() -> None:
        from chimp_studio.ui.dialogs.transpose import TransposeDialog

        TransposeDialog(window).open()

    def name_steps() -> None:
        history = workspace.history
        for name, text, step in (("undo", "&Undo", history.undo_name), ("redo", "&Redo", history.redo_name)):
            window.commands.rename(name, f"{text}: {step}" if step else text)

    edit = partial(Command, menu="Edit", editor=True)
    window.add_commands(
        [
            Command(
                "undo",
                "&Undo",
                workspace.undo,
                "Edit",
                0,
                Keys.Undo,
                "undo",
                enabled=lambda: bool(workspace.history.past),
            ),
            Command(
                "redo",
                "&Redo",
                workspace.redo,
                "Edit",
                0,
                (Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
                "redo",
                enabled=lambda: bool(workspace.history.future),
            ),
            edit("cut", "Cu&t", cut, group=1, keys=Keys.Cut, enabled=has_selection),
            edit("copy", "&Copy", copy, group=1, keys=Keys.Copy, enabled=has_selection),
            edit("paste", "&Paste", paste, group=1, keys=Keys.Paste),
            # On Linux the standard keys for deleting include Ctrl+D, which redraws.
            edit("delete", "&Delete, for the model to fill", delete, group=1, keys=("Del", "Backspace")),
            edit(
                "select_all",
                "Select &all",
                lambda: workspace.select(whole(workspace.score)),
                group=2,
                keys=Keys.SelectAll,
            ),
            edit("escape", "Select &nothing", escape, group=2, keys=("Esc",)),
            edit(
                "pin",
                "P&in or unpin",
                lambda: editing.toggle_pins(workspace, entry.target()),
                group=3,
                keys=("P",),
            ),
            edit("lock", "&Lock the selection", partial(lock, notes.lock), group=3),
            edit("release", "R&elease the selection", partial(lock, notes.release), group=3),
            edit(
                "lock_voice",
                "Lock the whole &voice",
                partial(lock, notes.lock, True),
                group=3,
                keys=("Shift+P",),
            ),
            edit(
                "release_voice",
                "Release the w&hole voice",
                partial(lock, notes.release, True),
                group=3,
                keys=("Shift+U",),
            ),
            edit(
                "insert_bar", "Insert a &bar", partial(editing.insert_bar, workspace), group=4, keys=("Ins",)
            ),
            edit(
                "append_bar",
                "Add a bar at the end",
                partial(editing.append_bar, workspace),
                group=4,
                keys=("Ctrl+B",),
            ),
            edit(
                "delete_bars",
                "Delete the selected bar&s",
                partial(editing.delete_bars, workspace),
                group=4,
                keys=("Ctrl+Del",),
                enabled=has_selection,
            ),
            Command("transpose", "Transp&ose…", transpose, "Edit", 5, ("Ctrl+T",)),
        ]
    )
    workspace.changed.connect(name_steps)
