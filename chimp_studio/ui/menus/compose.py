"""The commands that ask the model for music, and tell it what is wanted."""

from functools import partial

from chimp_studio.document import limits
from chimp_studio.ui.commands import Command
from chimp_studio.ui.timeline.chord_lane import ChordLane
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import composing, editing


def install(window: MainWindow, chords: ChordLane) -> None:
    workspace = window.workspace

    def has_selection() -> bool:
        return workspace.selection is not None

    def alternatives() -> None:
        window.show_panel("takes").auditions.ask(workspace.selection)

    def harmonise() -> None:
        composing.harmonize(workspace)
        window.end_note_input()

    def harmonise_with_choices() -> None:
        from chimp_studio.ui.dialogs.harmonise import HarmoniseDialog

        HarmoniseDialog(window).open()

    def train() -> None:
        from chimp_studio.ui.dialogs.train import TrainDialog

        TrainDialog(window).open()

    def type_chord() -> None:
        if window.view == "score":
            window.set_view("both")
        chords.edit_at(workspace.cursor)

    def forbid() -> None:
        workspace.apply(limits.forbid_notes(workspace.project, editing.selected(workspace)))

    def redraw() -> None:
        composing.new_take(workspace, workspace.selection)

    def likeliest() -> None:
        composing.likeliest(workspace, workspace.selection)

    anywhere = partial(Command, menu="Tools/Compose")
    here = partial(Command, menu="Add", group=1, editor=True)
    window.add_commands(
        [
            anywhere(
                "new_take", "&New take", partial(composing.new_take, workspace), keys=("Ctrl+R",), icon="dice"
            ),
            anywhere("take_selection", "Re&draw the selection", redraw, keys=("Ctrl+D",)),
            anywhere("alternatives", "Find &alternatives", alternatives, keys=("Ctrl+Shift+R",)),
            anywhere("likeliest", "&Likeliest take", likeliest),
            anywhere(
                "harmonise",
                "&Harmonise",
                harmonise,
                menu="Tools/Harmonise",
                group=1,
                keys=("Ctrl+Shift+H",),
                icon="harmonise",
            ),
            anywhere(
                "harmonise_as",
                "Harmonise for a chosen choir, &voice or key…",
                harmonise_with_choices,
                menu="Tools/Harmonise",
                group=1,
            ),
            anywhere("chord", "Pin a &chord", type_chord, menu="Add", group=1, keys=("Ctrl+K",)),
            here("fermata", "&Fermata", partial(editing.toggle_fermata, workspace), keys=("U",)),
            here(
                "repeat",
                "&Repeat the selection, linked",
                partial(editing.repeat, workspace),
                keys=("R",),
                enabled=has_selection,
            ),
            here(
                "forbid",
                "F&orbid the selected notes",
                forbid,
                menu="Edit/Pins",
                group=2,
                keys=("X",),
                enabled=has_selection,
            ),
            anywhere("train", "&Train a style…", train, group=3),
        ]
    )
