"""Opens another program's file from the window, asking only where there is a real choice."""

from collections.abc import Callable
from pathlib import Path

from chimp_studio.document.project import Project
from chimp_studio.formats import Choices, Opened
from chimp_studio.ui.style_field import has_chosen_style
from chimp_studio.ui.window import MainWindow
from chimp_studio.worker.jobs import FILES

CHANNEL = "import"


def import_file(window: MainWindow, path: Path, done: Callable[[Project], None]) -> None:
    """Read in a worker, then hand `done` the project. A refusal is shown, and changes nothing."""
    workspace = window.workspace

    def read(choices: Choices, answered: Callable[[Opened], None], refused: Callable[[str], None]) -> None:
        job = "chimp_studio.formats:read_as"
        workspace.jobs.submit(CHANNEL, job, path, choices, done=answered, failed=refused, worker=FILES)

    def arrive(opened: Opened) -> None:
        workspace.say("")
        # A lone tune is harmonised at once, so the musician's first is asked for its style.
        lone_tune = sum(map(bool, opened.project.score.voices)) == 1
        if not (opened.offer.worth_asking or (lone_tune and not has_chosen_style(window))):
            done(opened.project)
            if opened.report:
                workspace.warn(" ".join(opened.report))
            return
        from chimp_studio.ui.files.import_dialog import ImportDialog

        dialog = ImportDialog(window, path.name, opened, read)
        dialog.finished.connect(lambda: workspace.jobs.cancel(CHANNEL))
        dialog.accepted.connect(lambda: done(dialog.opened.project))
        dialog.open()

    def refuse(message: str) -> None:
        workspace.say("")
        workspace.warn(message)

    workspace.say(f"Opening {path.name}…")
    read(Choices(keep_signs=True), arrive, refuse)
