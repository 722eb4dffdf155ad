"""The Takes page: alternatives to try in place, and those kept with the project."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from chimp_studio.document import takes
from chimp_studio.document.project import Take
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.panels.thumbnail import Thumbnail
from chimp_studio.ui.widgets import button, label, row, sentence_list
from chimp_studio.ui.window import MainWindow
from chimp_studio.workspace.auditions import Auditions
from chimp_studio.workspace.describing import describe_span

NAMES = ("As it was", "A", "B", "C", "D")


class TakesPanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.auditions = Auditions(self.workspace)
        self.about = label(role="hint")
        self.thumbnails = [Thumbnail() for _ in NAMES]
        grid = QGridLayout()
        grid.addWidget(self.thumbnails[0], 0, 0, 1, 2)
        for index, thumbnail in enumerate(self.thumbnails):
            thumbnail.clicked.connect(partial(self._try_out, index))
            if index:
                grid.addWidget(thumbnail, (index + 1) // 2, (index + 1) % 2)
        self.keep = button("Keep this take", self._keep, "plus")
        self.kept = sentence_list("Kept takes")
        self.kept.itemActivated.connect(self._use)
        self.kept.currentRowChanged.connect(self._enable_buttons)
        self.use, self.remove = button("Put back", self._use, "undo"), button("Remove", self._remove, "minus")
        ask = self.command_button("Find alternatives", "alternatives", "takes", primary=True)
        self.add(ask, self.about, grid, self.keep, "Kept with the project")
        self.column.addWidget(self.kept, 1)
        self.add(row(self.use, self.remove))
        self._listed: tuple[Take, ...] = ()
        self.auditions.changed.connect(self._show_offers)
        self._show_offers()

    def refresh(self) -> None:
        auditions, project = self.auditions, self.workspace.project
        for index, thumbnail in enumerate(self.thumbnails):
            thumbnail.setChecked(index == auditions.tried)
        if auditions.waiting:
            self.about.setText("Writing…")
        elif len(auditions.scores) == 1:
            self.about.setText("The pins leave no other way; release some.")
        elif auditions.scores:
            self.about.setText(f"{describe_span(project.score, auditions.region)}: click to hear.")
        else:
            self.about.setText("For the selection or, with none, the whole piece.")
        if project.takes is not self._listed:
            self._listed = project.takes
            self.kept.clear()
            self.kept.addItems(
                [f"{t.name}: {describe_span(project.score, t.region).lower()}" for t in project.takes]
            )
            self.kept.setCurrentRow(len(project.takes) - 1)
        self._enable_buttons()

    def _show_offers(self) -> None:
        region = self.auditions.region
        offers = [
            takes.cut_take(name, score, region)
            for name, score in zip(NAMES, self.auditions.scores, strict=False)
        ]
        for index, thumbnail in enumerate(self.thumbnails):
            offer = offers[index] if index < len(offers) else None
            thumbnail.show_take(offer, self.workspace.score.choir, offers[0] if offer and index else None)
        self.refresh()

    def _enable_buttons(self) -> None:
        for each in (self.use, self.remove):
            each.setEnabled(self.kept.currentRow() >= 0)

    def _try_out(self, index: int) -> None:
        self.auditions.try_out(index)
        self.refresh()

    def _keep(self) -> None:
        workspace = self.workspace
        region = (
            self.auditions.region
            if self.auditions.scores
            else workspace.selection or workspace.score.region()
        )
        workspace.once_settled(lambda: workspace.apply(takes.keep_take(workspace.project, region)))

    def _use(self) -> None:
        workspace, take = self.workspace, self._listed[self.kept.currentRow()]
        workspace.apply(takes.use_take(workspace.project, take))
        workspace.once_settled(lambda: workspace.passage_wanted.emit(workspace.score, take.region), "sound")

    def _remove(self) -> None:
        self.workspace.apply(takes.drop_take(self.workspace.project, self._listed[self.kept.currentRow()]))
