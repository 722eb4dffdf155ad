"""The page that says why a chord is there: what else could be, and where Bach does the same."""

from dataclasses import replace

from chimp_studio.harmony.chords import figured
from chimp_studio.harmony.findings import Explanation, Rewriting
from chimp_studio.music import Region, Score
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.teaching import preferences
from chimp_studio.ui.teaching.audition import accept, hear
from chimp_studio.ui.widgets import button, label, sentence_list
from chimp_studio.ui.window import MainWindow

_CHANNEL = "why"


class WhyPanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.heading, self.sentence = label(), label(role="hint")
        self.options = sentence_list("Chords that could stand here", self._hear_option)
        self.use = button("Use this chord", self._use, "tick")
        self.precedents = sentence_list("Where Bach does the same", self._hear_precedent)
        self.add(self.heading, self.sentence, "Could stand here: click to hear")
        self.column.addWidget(self.options, 1)
        self.add(self.use, "Bach does the same: click to hear")
        self.column.addWidget(self.precedents, 1)
        self.found: Explanation | None = None
        self._score: Score | None = None
        self._asked: tuple[int, str, bool] | None = None
        self.use.setEnabled(False)

    def refresh(self) -> None:
        workspace = self.workspace
        asked = (
            min(workspace.cursor, workspace.score.length - 1),
            workspace.analysis.rules,
            preferences.letters(self.main),
        )
        if workspace.score is not self._score:
            self.use.setEnabled(False)
        if not workspace.busy and (asked != self._asked or workspace.score is not self._score):
            self._asked, self._score, self.found = asked, workspace.score, None
            self.use.setEnabled(False)
            workspace.jobs.submit(
                _CHANNEL, "chimp_studio.teaching.explaining:explain", workspace.score, *asked, done=self._show
            )

    def _show(self, found: Explanation) -> None:
        self.options.clear()
        self.precedents.clear()
        self.found = found
        self.heading.setText(found.heading)
        self.sentence.setText(found.sentence)
        self.options.addItems(
            [
                f"{_percentage(each.probability)}\t{figured(each.numeral)}   {each.symbol}"
                + "   (now)" * (not each.notes)
                for each in found.options
            ]
        )
        self.precedents.addItems([each.description for each in found.precedents])

    def _chosen(self, index: int) -> Rewriting | None:
        current = self.found and self._score is self.workspace.score
        return self.found.options[index].notes if current and self.found else None

    def _hear_option(self, index: int) -> None:
        if self.found and (notes := self._chosen(index)) is not None:
            self.use.setEnabled(bool(notes))
            hear(self.workspace, notes, self.found.start, self.found.end)

    def _use(self) -> None:
        if notes := self._chosen(self.options.currentRow()):
            accept(self.workspace, "Use chord", notes)

    def _hear_precedent(self, index: int) -> None:
        def play(passage: tuple[Score, Region]) -> None:
            self.workspace.passage_wanted.emit(
                replace(passage[0], tempos=self.workspace.score.tempos[:1]), passage[1]
            )

        if self.found:
            self.workspace.jobs.submit(
                "precedent",
                "chimp_studio.worker.teaching_jobs:precedent",
                self.found.precedents[index],
                done=play,
            )


def _percentage(share: float) -> str:
    return f"{share:.0%}" if share >= 0.005 else "<1%"
