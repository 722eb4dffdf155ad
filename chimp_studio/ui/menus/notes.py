"""The commands that enter notes and move among them, with MuseScore's keys wherever it has one."""

from collections.abc import Callable, Iterator
from functools import partial

from chimp_studio.document import notes
from chimp_studio.music import QUARTER, note_at
from chimp_studio.music.choir import VOICE_COUNTS
from chimp_studio.ui.commands import Command
from chimp_studio.ui.timeline.roll import Roll
from chimp_studio.ui.widgets import menu_text
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace import editing, navigation

VALUES = {
    "sixteenth": QUARTER // 4,
    "eighth": QUARTER // 2,
    "quarter": QUARTER,
    "half": QUARTER * 2,
    "whole": QUARTER * 4,
}
VOICE_COMMANDS = tuple(f"voice_{number}" for number in range(1, max(VOICE_COUNTS) + 1))
# A name, its text, its keys, and what it does.
Row = tuple[str, str, str, Callable[[], object]]


def install(window: MainWindow, roll: Roll) -> None:
    workspace, entry = window.workspace, window.entry

    def following(run: Callable[[], object]) -> Callable[[], None]:
        """The view goes where the keys take the cursor."""

        def run_and_follow() -> None:
            run()
            window.timeline.reveal(workspace.cursor)
            target = entry.target()
            if target and (note := note_at(workspace.score.voices[workspace.voice], target.start)):
                roll.reveal_pitch(note.pitch)

        return run_and_follow

    def add(menu: str, group: int, rows: Iterator[Row]) -> None:
        window.add_commands(
            Command(name, text, following(run), menu, group, tuple(keys.split()), editor=True)
            for name, text, keys, run in rows
        )

    def note_input() -> None:
        entry.toggle()
        window.focus_music()

    window.add_commands(
        [
            Command(
                "note_input",
                "&Note input",
                note_input,
                "Add",
                0,
                ("N",),
                "pencil",
                lambda: entry.active,
                editor=True,
            )
        ]
    )
    _add_voices(window)
    window.add_commands(_lengths(window))
    add("Add/Note or rest", 0, _entering(window))
    add("Edit/Pitch", 0, _pitches(window))
    add("Edit/Go to", 0, _moves(window))
    add("Edit/Select", 1, _extensions(window))


def _add_voices(window: MainWindow) -> None:
    """A command for each voice that a choir can have. Those beyond this choir's are hidden, keys and all."""
    workspace = window.workspace

    def command(voice: int, name: str) -> Command:
        choose = partial(navigation.choose_voice, workspace, voice)
        keys = (f"Alt+{voice + 1}", f"Ctrl+Alt+{voice + 1}")
        return Command(name, "", choose, "Edit/Voice", 0, keys, checked=lambda: workspace.voice == voice)

    def name_voices() -> None:
        choir = workspace.score.choir
        for voice, name in enumerate(VOICE_COMMANDS):
            window.commands[name].setVisible(voice < len(choir))
            if voice < len(choir):
                window.commands.rename(name, menu_text(choir[voice].title))

    window.add_commands(command(*pair) for pair in enumerate(VOICE_COMMANDS))
    workspace.voices_changed.connect(name_voices)
    name_voices()


def _lengths(window: MainWindow) -> Iterator[Command]:
    entry, length = window.entry, partial(Command, menu="Add/Length", editor=True)

    def value(key: int, name: str) -> Command:
        choose = partial(entry.choose_value, VALUES[name])
        return length(
            name,
            f"{name.capitalize()} note",
            choose,
            keys=(str(key),),
            icon=name,
            checked=lambda: entry.value == VALUES[name],
        )

    yield from map(value, range(3, 8), VALUES)
    yield length("dot", "Dotted", entry.toggle_dot, keys=(".",), icon="dot", checked=lambda: entry.dotted)
    yield length("triplet", "Triplet", entry.toggle_triplet, keys=("Ctrl+3",), checked=lambda: entry.triplet)


def _entering(window: MainWindow) -> Iterator[Row]:
    for letter in "ABCDEFG":
        yield f"note_{letter}", letter, letter, partial(window.entry.enter_letter, letter)
    yield "rest", "Rest", "0", window.entry.enter_rest
    yield "tie", "Tie", "T", window.entry.tie


def _pitches(window: MainWindow) -> Iterator[Row]:
    def on_notes(edit: editing.NoteEdit) -> Callable[[], None]:
        return lambda: editing.edit_notes(window.workspace, edit, window.entry.target())

    for sign, way in ((1, "Up"), (-1, "Down")):
        yield f"semitone_{way}", f"{way} a semitone", way, on_notes(partial(notes.move, semitones=sign))
        yield (
            f"step_{way}",
            f"{way} a step",
            f"Alt+Shift+{way}",
            on_notes(partial(notes.step, direction=sign)),
        )
        yield (
            f"octave_{way}",
            f"{way} an octave",
            f"Ctrl+{way}",
            on_notes(partial(notes.move, semitones=12 * sign)),
        )
    yield "respell", "Respell", "J", on_notes(notes.respell)


def _moves(window: MainWindow) -> Iterator[Row]:
    workspace, entry = window.workspace, window.entry

    def go(move: Callable[..., None], amount: int) -> Callable[[], None]:
        return lambda: move(workspace, amount, entry.active)

    def cross(direction: int) -> None:
        navigation.choose_voice(
            workspace, min(max(workspace.voice + direction, 0), len(workspace.score.choir) - 1)
        )

    for sign, which, key in ((-1, "Previous", "Left"), (1, "Next", "Right")):
        yield f"note_{key}", f"{which} note", key, go(navigation.step_note, sign)
        yield f"bar_{key}", f"{which} bar", f"Ctrl+{key}", go(navigation.step_bar, sign)
    yield "voice_above", "Voice above", "Alt+Up", partial(cross, -1)
    yield "voice_below", "Voice below", "Alt+Down", partial(cross, 1)
    yield "start", "Start", "Home Ctrl+Home", go(navigation.go_to, 0)
    yield (
        "end",
        "End",
        "End Ctrl+End",
        lambda: navigation.go_to(workspace, workspace.score.length, entry.active),
    )


def _extensions(window: MainWindow) -> Iterator[Row]:
    in_time = partial(navigation.extend_in_time, window.workspace)
    for sign, way, key in ((-1, "back", "Left"), (1, "on", "Right")):
        yield f"extend_{way}", f"Extend a note {way}", f"Shift+{key}", partial(in_time, sign)
        yield (
            f"extend_bar_{way}",
            f"Extend a bar {way}",
            f"Ctrl+Shift+{key}",
            partial(in_time, sign, by_bar=True),
        )
    for sign, way, key in ((-1, "above", "Up"), (1, "below", "Down")):
        in_voices = partial(navigation.extend_in_voices, window.workspace, sign)
        yield f"extend_{way}", f"Extend to the voice {way}", f"Shift+{key}", in_voices
