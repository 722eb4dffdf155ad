"""Edits to whatever is selected."""

from collections.abc import Callable

from chimp_studio.document import bars, clipboard, links, markings, notes
from chimp_studio.document.pins import Edit
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.models.controls import Link
from chimp_studio.music import Region, bar_index
from chimp_studio.workspace.navigation import sound_at
from chimp_studio.workspace.session import Workspace

NoteEdit = Callable[[Project, Region], Edit]


def selected(workspace: Workspace, region: Region | None = None) -> Region:
    if found := region or workspace.selection:
        return found
    raise InputError("Select some notes first: click one, or drag round several.")


def edit_notes(workspace: Workspace, edit: NoteEdit, region: Region | None = None) -> None:
    """Alter the notes of a region, or of the selection, and sound the result."""
    region = selected(workspace, region)
    workspace.apply(edit(workspace.project, region))
    sound_at(workspace, region.start)


def toggle_pins(workspace: Workspace, region: Region | None = None) -> None:
    region = selected(workspace, region)
    toggle = notes.release if notes.all_pinned(workspace.score, region) else notes.lock
    workspace.apply(toggle(workspace.project, region))


def active_voice(workspace: Workspace) -> Region:
    return workspace.score.region()._replace(voices=(workspace.voice,))


def paste(workspace: Workspace, data: bytes) -> None:
    edit, landing = clipboard.paste(workspace.project, data, workspace.cursor, workspace.voice)
    workspace.apply(edit)
    workspace.select(landing)


def repeat(workspace: Workspace, tick: int | None = None, semitones: int = 0) -> None:
    """Link the selection to a span that begins at a tick, or right after it."""
    region = selected(workspace)
    link = Link(
        region.start,
        region.end if tick is None else tick,
        region.end - region.start,
        region.voices,
        semitones,
    )
    project = bars.long_enough(workspace.project, link.copy + link.duration)
    edit = links.add_link(project, link)
    if project is not workspace.project:
        edit = edit._replace(region=project.score.region(min(link.copy, workspace.score.length)))
    workspace.apply(edit)


def toggle_fermata(workspace: Workspace) -> None:
    """On the selection's last note, or on the note before the cursor."""
    region = workspace.selection
    tick = max(0, (region.end if region else workspace.cursor) - 1)
    if phrase := markings.phrase_ending(workspace.score, tick):
        workspace.apply(markings.remove_phrase_end(workspace.project, phrase))
    else:
        workspace.apply(markings.end_phrase(workspace.project, tick))


def insert_bar(workspace: Workspace) -> None:
    workspace.apply(bars.insert_bars(workspace.project, bar_index(workspace.score.bars, workspace.cursor)))


def append_bar(workspace: Workspace) -> None:
    workspace.apply(bars.set_bar_count(workspace.project, bars.bar_count(workspace.score) + 1))


def delete_bars(workspace: Workspace) -> None:
    """Every bar that the selection touches."""
    region = selected(workspace)
    first, last = (bar_index(workspace.score.bars, tick) for tick in (region.start, region.end - 1))
    workspace.apply(bars.delete_bars(workspace.project, first, last - first + 1))
    workspace.select(None)
