"""Arranging in the window: the dialog, the tabs of its sections, and following the music through them."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit

from chimp_studio.ui.arranging.section_tabs import SectionTabs
from chimp_studio.ui.commands import Command
from chimp_studio.ui.timeline.roll import Roll
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.arranging import Sections
from chimp_studio.workspace.transport import Transport

_WORDS = "words"  # the channel of the jobs that write words into the open section
_QUIET_MILLISECONDS = 300  # after an edit, before the other sections follow it; another often comes first


def _at_work() -> bool:
    """Whether the musician's hands are on something that belongs to the open section."""
    typing = isinstance(QApplication.focusWidget(), QLineEdit | QAbstractSpinBox)
    asked = QApplication.activePopupWidget() or QApplication.activeModalWidget()
    return typing or bool(asked) or QApplication.mouseButtons() != Qt.MouseButton.NoButton


def install(window: MainWindow, roll: Roll, transport: Transport) -> SectionTabs:
    workspace = window.workspace
    sections = Sections(workspace, (_WORDS,))
    tabs = SectionTabs(window, sections, transport)
    window.add_above_editor(tabs)

    def arrange() -> None:
        from chimp_studio.ui.arranging.dialog import ArrangeDialog

        ArrangeDialog(window, sections).open()

    def catch_up() -> None:
        # Each step of a drag would only make the work of the last one needless.
        if not roll.dragging:
            sections.catch_up()

    def paused() -> None:
        if sections.waiting or transport.playing:
            catch_up()
        else:
            quiet.start()

    def follow(index: int) -> None:
        if not (_at_work() or window.entry.active):
            with transport.player.undisturbed():
                sections.open_if_ready(index)

    def show_section() -> None:
        window.timeline.reset_view()
        roll.fit_rows()
        workspace.selected.emit()

    def arranged() -> bool:
        return workspace.project.arrangement is not None

    def turn(name: str, text: str, keys: str, step: int) -> Command:
        return Command(
            name,
            text,
            lambda: tabs.open(sections.current + step),
            "Tools/Arrange",
            2,
            (keys,),
            enabled=arranged,
        )

    quiet = QTimer(window, singleShot=True, interval=_QUIET_MILLISECONDS)
    quiet.timeout.connect(catch_up)
    window.timeline.paused.connect(paused)
    transport.player.reached.connect(follow)
    sections.opened.connect(show_section)
    sections.replanned.connect(transport.stop)
    window.add_commands(
        [
            Command("arrange", "Arran&ge the verses…", arrange, "Tools/Arrange", 0, ("Ctrl+G",)),
            turn("next_section", "&Next section", "Alt+PgDown", 1),
            turn("previous_section", "&Previous section", "Alt+PgUp", -1),
            Command(
                "add_section", "&Add a section…", tabs.offer_additions, "Tools/Arrange", 1, enabled=arranged
            ),
            Command(
                "change_section",
                "&Change this section…",
                tabs.offer_changes,
                "Tools/Arrange",
                1,
                enabled=arranged,
            ),
        ]
    )
    return tabs
