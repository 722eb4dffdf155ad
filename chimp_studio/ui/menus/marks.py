"""The Add menu: repeat signs, dynamics, breaths, slurs, tempo words, text and a voice's own words."""

from collections.abc import Callable, Iterator
from functools import partial

from chimp_studio.document import directions, repeats
from chimp_studio.document.pins import Edit
from chimp_studio.music import Region, note_at
from chimp_studio.music import direction as kinds
from chimp_studio.music.repeats import (
    AL_CODA,
    AL_FINE,
    CODA,
    DA_CAPO,
    DAL_SEGNO,
    DOUBLE_BAR,
    FINE,
    SEGNO,
    TO_CODA,
    jump_words,
)
from chimp_studio.ui.commands import Command
from chimp_studio.ui.window import MainWindow

_SIGNS = {DOUBLE_BAR: "Double bar", FINE: "Fine", SEGNO: "Segno", TO_CODA: "To Coda", CODA: "Coda"}
_JUMPS = [frozenset((jump, *how)) for jump in (DA_CAPO, DAL_SEGNO) for how in ((), (AL_FINE,), (AL_CODA,))]
_ENDINGS = {"First ending": {1}, "Second ending": {2}}
_DYNAMICS = ("ppp", "pp", "p", "mp", "mf", "f", "ff", "fff", "sfz", "fp")


def install(window: MainWindow) -> None:
    window.add_commands(_AddMenu(window).commands())


class _AddMenu:
    """Each command works on the selection, else at the cursor. Given again, it takes its mark away."""

    def __init__(self, window: MainWindow) -> None:
        self._window, self._workspace = window, window.workspace
        self._selected_voices = False

    def commands(self) -> Iterator[Command]:
        sign = partial(Command, menu="Add/Repeats and barlines")
        yield sign("repeat_signs", "&Repeat signs", partial(self._on_bars, repeats.repeat_bars))
        for text, passes in _ENDINGS.items():
            ending = partial(repeats.set_ending, passes=frozenset(passes))
            yield sign(f"ending_{min(passes)}", text, partial(self._on_bars, ending))
        yield sign("ending", "Another ending…", partial(self._ask, "EndingDialog"))
        signs = {text: frozenset((kind,)) for kind, text in _SIGNS.items()} | {
            jump_words(j): j for j in _JUMPS
        }
        for text, found in signs.items():
            run = partial(self._on_bars, partial(repeats.toggle_signs, signs=found))
            yield sign(f"sign_{'_'.join(sorted(found, reverse=True))}", text, run)
        yield sign("write_out", "Write out the repeats", self._write_out, enabled=self._has_repeats)
        for text in _DYNAMICS:
            yield Command(f"dynamic_{text}", text, partial(self._mark, kinds.DYNAMIC, text), "Add/Dynamic")
        keys: tuple[str, ...]
        for kind, text, keys, menu in (
            (kinds.CRESCENDO, "&Crescendo", ("<",), "Add/Dynamic"),
            (kinds.DIMINUENDO, "&Diminuendo", (">",), "Add/Dynamic"),
            (kinds.BREATH, "&Breath mark", (",",), "Add/Articulation"),
            (kinds.SLUR, "&Slur", ("S",), "Add/Articulation"),
            (kinds.ACCENT, "&Accent", ("Shift+V",), "Add/Articulation"),
            (kinds.STACCATO, "Staccat&o", ("Shift+S",), "Add/Articulation"),
            (kinds.TENUTO, "Te&nuto", ("Shift+N",), "Add/Articulation"),
        ):
            yield Command(kind, text, partial(self._mark, kind), menu, 1, keys, editor=True)
        for kind, text, keys in (
            (kinds.TEMPO, "&Tempo, rit. or a tempo…", ("Alt+Shift+T",)),
            (kinds.REHEARSAL, "Rehearsal &mark…", ("Ctrl+M",)),
            (kinds.LABEL, "&Label, such as Refrain…", ()),
            (kinds.TEXT, "Te&xt…", ()),
        ):
            yield Command(
                f"add_{kind}", text, partial(self._ask, "DirectionDialog", kind), "Add/Text", 0, keys
            )
        yield Command(
            "own_words", "&Words for this voice alone…", partial(self._ask, "OwnWordsDialog"), "Add/Text", 0
        )
        only = "Marks for the selected &voices only"
        yield Command(
            "marks_for_voices", only, self._toggle_voices, "Add", 3, checked=lambda: self._selected_voices
        )
        yield Command(
            "remove_marks", "Remove the marks &here", partial(self._on_bars, directions.clear), "Add", 3
        )

    def _has_repeats(self) -> bool:
        return repeats.has_repeats(self._workspace.score)

    def _toggle_voices(self) -> None:
        self._selected_voices = not self._selected_voices

    def _notes(self) -> Region:
        workspace = self._workspace
        if region := self._window.entry.target() or workspace.selection:
            return region
        tick = min(workspace.cursor, workspace.score.length - 1)
        note = note_at(workspace.score.voices[workspace.voice], tick)
        return Region(note.start if note else tick, note.end if note else tick + 1, (workspace.voice,))

    def _region(self, kind: str) -> Region:
        region = self._notes()
        own = self._selected_voices or (kind in kinds.ON_NOTES and kind != kinds.BREATH)
        return region if own else self._workspace.score.region(*region[:2])

    def _apply(self, edit: Edit) -> None:
        """Some marks are seen only in the engraved score."""
        self._workspace.apply(edit)
        if self._window.view == "roll":
            self._window.set_view("both")

    def _mark(self, kind: str, text: str = "") -> None:
        self._apply(directions.toggle(self._workspace.project, self._region(kind), kind, text))

    def _on_bars(self, edit: Callable[..., Edit]) -> None:
        workspace = self._workspace
        bar = workspace.score.bar_at(workspace.cursor)
        self._apply(
            edit(workspace.project, workspace.selection or workspace.score.region(bar.start, bar.end))
        )

    def _write_out(self) -> None:
        def write_out() -> None:
            self._workspace.attempt(lambda: self._apply(repeats.write_out(self._workspace.project)))

        self._workspace.once_settled(write_out)

    def _ask(self, dialog: str, *kind: str) -> None:
        from chimp_studio.ui.dialogs import marks

        region = self._region(*kind) if kind else self._notes()
        getattr(marks, dialog)(self._window, region, self._apply, *kind).open()
