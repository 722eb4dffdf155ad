"""Asking the model for new music, as opposed to mending what is there."""

from chimp_studio.document.notes import release
from chimp_studio.document.project import Project
from chimp_studio.document.revising import with_controls, with_lines
from chimp_studio.errors import InputError
from chimp_studio.harmony.findings import Copy
from chimp_studio.models.controls import Manner, Passage
from chimp_studio.music import Choir, Key, Region, Score
from chimp_studio.worker.tasks import COMPOSE, HARMONIZE, REARRANGE, Task
from chimp_studio.workspace.copy_report import copy_region
from chimp_studio.workspace.session import Workspace

SEEDS = 2**31


def take_task(project: Project, region: Region | None = None, **options: object) -> Task:
    return Task(COMPOSE, region or project.score.region(), tuple(options.items()))


def next_seed(project: Project) -> Project:
    return with_controls(project, seed=(project.controls.seed + 1) % SEEDS)


def new_take(workspace: Workspace, region: Region | None = None) -> None:
    """Redraw all that is unpinned in a region, or in the piece, from the next seed."""

    def following() -> tuple[Project, Task]:
        project = next_seed(workspace.project)
        return project, take_task(project, region, closeness=project.controls.closeness)

    project, task = following()
    workspace.rewrite("New take", project, task)
    if not task.is_long_take:
        # One take is often followed by another, which can be written while this one is heard.
        workspace.once_settled(lambda: workspace.precompute(*following()), "precompute")


def likeliest(workspace: Workspace, region: Region | None = None) -> None:
    project = workspace.project
    workspace.rewrite("Likeliest take", project, take_task(project, region, likeliest=True))


def recompose(workspace: Workspace, name: str, gesture: object = None, **controls: object) -> None:
    """Change controls that bear on every note, such as the seed or the model."""
    project = with_controls(workspace.project, **controls)
    if project.controls != workspace.project.controls:
        workspace.rewrite(name, project, take_task(project), gesture=gesture)


def steer(workspace: Workspace, manner: Manner, region: Region | None, gesture: object = None) -> None:
    """Set the manner of a region, or of the piece, and redraw it."""
    project = workspace.project
    if region is None:
        project = with_controls(project, manner=manner, passages=())
    else:
        kept = (p for p in project.controls.passages if p.start < region.start or p.end > region.end)
        project = with_controls(project, passages=(*kept, Passage(region.start, region.end, manner)))
    task = take_task(project, region, closeness=project.controls.closeness)
    workspace.rewrite("Change manner", project, task, gesture=gesture)


def rewrite_copy(workspace: Workspace, copy: Copy) -> None:
    """Write a copied span anew, far from the present notes. If it is all pins, they are released."""
    project, region = next_seed(workspace.project), copy_region(workspace.score, copy)
    if copy.pinned:
        project = release(project, region).project
    workspace.rewrite(
        "Rewrite copy",
        project,
        take_task(project, project.score.region(copy.start, copy.end), closeness=-1.0),
    )


def tune_voice(score: Score) -> int:
    """The tune's voice, or else the highest, that has about as many pins as any."""
    pins = [sum(note.pinned for note in score.sounding(voice)) for voice in score.choir.indices]
    if not any(pins):
        raise InputError(
            "There is no tune to harmonise yet: type one in, open one, or lock the voice that has it."
        )
    return next(voice for voice in (score.tune, *score.choir.indices) if 2 * pins[voice] > max(pins))


def mostly_written(score: Score) -> bool:
    """Whether the model has written more than half of every voice."""
    pinned = (sum(note.duration for note in line if note.pinned) for line in score.voices)
    return all(score.voices) and 2 * max(pinned) < score.length


def harmonize(
    workspace: Workspace, voice: int | None = None, key: Key | None = None, choir: Choir | None = None
) -> None:
    """Write the unpinned notes afresh round the pinned tune, finding its key unless one is given.

    A few scattered pins are no tune, so then the model's own melody gets new voices round it.
    With another `choir`, `voice` is one of that choir's.
    """
    project, score = workspace.project, workspace.score
    if (voice, key, choir) == (None, None, None) and mostly_written(score):
        project = next_seed(project)
        others = tuple(each for each in score.choir.indices if each != score.tune)
        workspace.rewrite("Harmonise", project, take_task(project, Region(0, score.length, others)))
        return
    given = tune_voice(score)
    pins = tuple(note for note in score.voices[given] if note.pinned)
    if score.voices[given][: len(pins)] == pins and pins[-1].end > score.bars[-1].start:
        # What the model put after a typed tune, to fill its last bar, is no part of it.
        project = with_lines(project, {given: pins})
    options: dict[str, object] = {"voice": voice, "key": key}
    if choir and choir != score.choir:
        options["choir"] = choir
    workspace.rewrite("Harmonise", project, Task(HARMONIZE, None, tuple(options.items())))


def rearrange(workspace: Workspace, choir: Choir, tune: int | None = None) -> None:
    """Keep the tune and the chords, and write the other voices for `choir`, or round another `tune` voice."""

    def ask() -> None:
        score = workspace.score
        if choir != score.choir or tune not in (None, score.tune):
            task = Task(REARRANGE, None, (("choir", choir), ("tune", tune)))
            workspace.rewrite(
                "Change choir" if choir != score.choir else "Move the tune", workspace.project, task
            )

    # Only the last of several quick choices is made, and from notes that are finished.
    workspace.once_settled(ask, "rearrange")
