"""The Teach menu, the lane of figures and the panel that says why. Dialogs and panel load on first use."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from chimp_studio.document.figures import bass_alone
from chimp_studio.document.pins import Edit
from chimp_studio.document.revising import with_score
from chimp_studio.music.figure import Figure
from chimp_studio.ui.commands import Command
from chimp_studio.ui.teaching import preferences
from chimp_studio.ui.teaching.figure_lane import FigureLane

if TYPE_CHECKING:
    from chimp_studio.ui.studio import StudioWindow


def install(window: "StudioWindow") -> None:
    workspace, lane = window.workspace, FigureLane(window.timeline)
    lane.join()
    preferences.restore(window)

    def made(name: str) -> Callable[[], Any]:
        return lambda: resolve_name(f"{__name__}.{name}")(window)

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

    window.add_panel("why", "Why", "why", made("why_panel:WhyPanel"))
    window.add_commands(
        [
            Command("why", "&Why this chord?", lambda: window.show_panel("why"), "Teach", 0, ("Ctrl+I",)),
            Command(
                "british",
                "&British numerals",
                lambda: preferences.use_letters(window, not window.chords.letters),
                "Teach",
                checked=lambda: window.chords.letters,
            ),
            Command(
                "marks_on_score",
                "Marks on the &score",
                lambda: preferences.draw_marks(window, not preferences.marks_drawn(window)),
                "Teach",
                1,
                checked=lambda: preferences.marks_drawn(window),
            ),
            Command(
                "rules", "&Rules of marking…", lambda: made("rules_dialog:RulesDialog")().open(), "Teach", 1
            ),
            Command(
                "mark_folder",
                "&Mark a folder…",
                lambda: made("class_dialogs:MarkDialog")().open(),
                "Teach",
                1,
            ),
            Command("figure", "Type a &figure", type_figure, "Teach", 2, ("Ctrl+Shift+G",)),
            Command("realise", "Rea&lise the figures", realise, "Teach", 2, enabled=figured),
            Command("figure_bass", "Fi&gure the bass", lambda: workspace.once_settled(figure), "Teach", 2),
            Command("remove_figures", "Remo&ve the figures", remove, "Teach", 2, enabled=figured),
            Command(
                "exercises",
                "Set &exercises…",
                lambda: made("class_dialogs:ExerciseDialog")().open(),
                "Teach",
                3,
            ),
        ]
    )
