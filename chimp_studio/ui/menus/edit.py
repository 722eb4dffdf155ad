"""The Edit menu: undo, the clipboard, pins, bars and the selection."""

from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from chimp_studio.document import clipboard, notes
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

    def lock(edit: editing.NoteEdit) -> None:
        workspace.apply(edit(workspace.project, workspace.selection or workspace.score.region()))

    def lock_voice(edit: editing.NoteEdit) -> None:
        workspace.apply(edit(workspace.project, editing.active_voice(workspace)))

    def transpose() -> None:
        from chimp_studio.ui.dialogs.transpose import TransposeDialog

        TransposeDialog(window).open()

    def can_undo() -> bool:
        return bool(workspace.history.past)

    def can_redo() -> bool:
        return bool(workspace.history.future)

    def select_all() -> None:
        workspace.select(workspace.score.region())

    redo_keys = Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y"
    clip, bars = (partial(Command, menu="Edit", group=group, editor=True) for group in (1, 4))
    choose, pins = (partial(Command, menu=f"Edit/{inner}", editor=True) for inner in ("Select", "Pins"))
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
                enabled=can_undo,
                detail=lambda: workspace.history.undo_name,
            ),
            Command(
                "redo",
                "&Redo",
                workspace.redo,
                "Edit",
                0,
                redo_keys,
                "redo",
                enabled=can_redo,
                detail=lambda: workspace.history.redo_name,
            ),
            clip("cut", "Cu&t", cut, keys=Keys.Cut, enabled=has_selection),
            clip("copy", "&Copy", copy, keys=Keys.Copy, enabled=has_selection),
            clip("paste", "&Paste", paste, keys=Keys.Paste),
            # On Linux the standard keys for deleting include Ctrl+D, which redraws.
            clip("delete", "&Delete, for the model to fill", delete, keys=("Del", "Backspace")),
            choose("select_all", "Select &all", select_all, keys=Keys.SelectAll),
            choose("escape", "Select &nothing", escape, keys=("Esc",)),
            pins("pin", "P&in or unpin", lambda: editing.toggle_pins(workspace, entry.target()), keys=("P",)),
            pins("lock", "&Lock the selection", partial(lock, notes.lock)),
            pins("release", "R&elease the selection", partial(lock, notes.release)),
            pins("lock_voice", "Lock the whole &voice", partial(lock_voice, notes.lock), keys=("Shift+P",)),
            pins(
                "release_voice",
                "Release the w&hole voice",
                partial(lock_voice, notes.release),
                keys=("Shift+U",),
            ),
            bars("insert_bar", "Insert a &bar", partial(editing.insert_bar, workspace), keys=("Ins",)),
            bars(
                "append_bar", "Add a bar at the end", partial(editing.append_bar, workspace), keys=("Ctrl+B",)
            ),
            bars(
                "delete_bars",
                "De&lete the selected bars",
                partial(editing.delete_bars, workspace),
                keys=("Ctrl+Del",),
                enabled=has_selection,
            ),
            Command("transpose", "Transp&ose…", transpose, "Edit", 5, ("Ctrl+T",)),
        ]
    )
