"""Teaching in the window: its commands and the lane of figures. The dialogs load on first use."""

from collections.abc import Callable
from pkgutil import resolve_name

from chimp_studio.document.figures import bass_alone
from chimp_studio.document.pins import Edit
from chimp_studio.document.revising import with_score
from chimp_studio.music.figure import Figure
from chimp_studio.ui.commands import Command
from chimp_studio.ui.files.documents import Documents
from chimp_studio.ui.teaching import preferences
from chimp_studio.ui.teaching.figure_lane import FigureLane
from chimp_studio.ui.timeline.chord_lane import ChordLane
from chimp_studio.ui.window import MainWindow

_MENU = "Tools/Mark and teach"


def install(window: MainWindow, documents: Documents, chords: ChordLane) -> None:
    workspace, lane = window.workspace, FigureLane(window.timeline)
    lane.join()
    preferences.restore(window, chords)
    workspace.loaded.connect(lambda: preferences.end_marking(window))
    documents.opened_to_mark.connect(lambda: preferences.begin_marking(window))

    def dialog(name: str) -> Callable[[], object]:
        return lambda: resolve_name(f"{__name__}.{name}")(window).open()

    def type_figure() -> None:
        if window.view == "score":
            window.set_view("both")
        lane.edit_at(workspace.cursor)

    def realise() -> None:
        project = bass_alone(workspace.project)
        workspace.apply(Edit("Realise figures", with_score(project, tune=0), project.score.region()))

    def figure() -> None:
        def write(figures: tuple[Figure, ...]) -> None:
            if workspace.project is project:
                workspace.apply(Edit("Figure the bass", with_score(project, figures=figures)))

        project = workspace.project
        workspace.jobs.submit(
            "figuring", "chimp_studio.harmony.analysis.figuring:figures_of", project.score, done=write
        )

    def remove() -> None:
        workspace.apply(Edit("Remove figures", with_score(workspace.project, figures=())))

    def figured() -> bool:
        return bool(workspace.score.figures)

    window.add_commands(
        [
            Command("open_answer", "&Open a pupil’s work…", lambda: documents.choose("mark"), _MENU),
            Command("mark_folder", "&Mark a folder…", dialog("class_dialogs:MarkDialog"), _MENU),
            Command("exercises", "Set &exercises…", dialog("class_dialogs:ExerciseDialog"), _MENU),
            Command(
                "british",
                "&British numerals",
                lambda: preferences.use_letters(window, chords, not chords.letters),
                _MENU,
                1,
                checked=lambda: chords.letters,
            ),
            Command(
                "marks_on_score",
                "Marks on the &score",
                lambda: preferences.draw_marks(window, not preferences.marks_drawn(window)),
                _MENU,
                1,
                checked=lambda: preferences.marks_drawn(window),
            ),
            Command("rules", "&Rules of marking…", dialog("rules_dialog:RulesDialog"), _MENU, 1),
            Command("figure", "Type a &figure", type_figure, _MENU, 2, ("Ctrl+Shift+G",)),
            Command("realise", "Rea&lise the figures", realise, _MENU, 2, enabled=figured),
            Command("figure_bass", "Fi&gure the bass", lambda: workspace.once_settled(figure), _MENU, 2),
            Command("remove_figures", "Remo&ve the figures", remove, _MENU, 2, enabled=figured),
        ]
    )
