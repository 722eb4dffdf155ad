"""The Copies page: what is shared with the corpus, its source engraved, and the limits."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFileDialog

from chimp_studio.corpus.limits import LEAST_COPY
from chimp_studio.errors import InputError
from chimp_studio.files import write_atomically
from chimp_studio.harmony.findings import Copy
from chimp_studio.music import Region, Score
from chimp_studio.text.quotes import Quote
from chimp_studio.ui.fields import ValueSlider
from chimp_studio.ui.files.documents import choose_destination
from chimp_studio.ui.panels.collections import CollectionChooser
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.score.view import ScoreView
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.ui.widgets import button, label, row, sentence_list
from chimp_studio.workspace import composing, settings
from chimp_studio.workspace.copy_report import (
    collections_text,
    copy_extent,
    copy_odds,
    copy_region,
    copy_source,
    limits_text,
    quote_odds,
    ranked,
    report,
)

CHANNEL = "source"
MOST = 300


class CopiesPanel(Panel):
    def __init__(self, window: StudioWindow) -> None:
        super().__init__(window)
        self._words = window.words.controller
        self.summary = label(role="hint")
        self.copies = sentence_list("Copied spans", self._go_to)
        self.source = ScoreView(self.workspace.jobs, space=4.5)
        self.source.setAccessibleName("The source passage")
        self.source.setMinimumHeight(140)
        self.source.setSizePolicy(self.copies.sizePolicy())
        self.hear_mine = button("Mine", self._hear_mine, "play")
        self.hear_source = button("Source", self._hear_source, "play")
        self.rewrite = button("Rewrite this span", self._rewrite, "dice", "primary")
        self.melody = ValueSlider(
            "Longest copy of a melody", "{} notes", range(LEAST_COPY, 33), partial(self._limit, "melody")
        )
        self.chords = ValueSlider(
            "Longest copy of all voices", "{} chords", range(3, 17), partial(self._limit, "voices")
        )
        self.short = QCheckBox("Shade shorter matches too")
        self.short.toggled.connect(self._show_short)
        self.collections = CollectionChooser(window)
        self.against = button("", self._change_corpus)
        self.export = button("Report…", lambda: self.workspace.attempt(self._export), "export")
        self.add(self.summary)
        self.column.addWidget(self.copies, 2)
        self.column.addWidget(self.source, 3)
        self.add(row(self.hear_mine, self.hear_source), self.rewrite, self.melody, self.chords, self.short)
        self.add(self.collections, row(self.against, self.export))
        self._listed: tuple[Copy | Quote, ...] = ()
        self._chosen: Copy | None = None
        self._passage: tuple[Score, Region] | None = None
        self._choose(None)
        self.workspace.analysis.changed.connect(self.refresh_if_shown)
        self._words.changed.connect(self.refresh_if_shown)

    def show_copy(self, copy: Copy) -> None:
        self.refresh()
        if copy not in self._listed:
            self._list((*self._listed, copy))
        self.copies.setCurrentRow(self._listed.index(copy))
        self._go_to(self.copies.currentRow())

    def refresh(self) -> None:
        analysis, limits = self.workspace.analysis, self.workspace.project.controls.max_copy
        self.melody.show_value(limits.melody)
        self.chords.show_value(limits.voices)
        self.collections.refresh()
        self.summary.setToolTip(limits_text(limits, () if analysis.corpus_folder else analysis.collections))
        self.against.setText("Leave the folder" if analysis.corpus_folder else "Check a folder…")
        if analysis.current("copies"):
            over = sum(copy.over_limit for copy in analysis.copies)
            count = f"{over} span{'s are' if over > 1 else ' is'}" if over else "Nothing is"
            self.summary.setText(f"{count} copied from {self._corpus_name()} beyond the limits.")
        elif analysis.corpus_folder:
            self.summary.setText(f"Checking against {self._corpus_name()}…")
        found: tuple[Copy | Quote, ...] = (*ranked(analysis.copies), *self._words.quotes)
        if found[:MOST] != self._listed[:MOST]:
            self._list(found[:MOST])

    def _list(self, copies: tuple[Copy | Quote, ...]) -> None:
        self._listed = copies
        self.copies.blockSignals(True)
        self.copies.clear()
        self.copies.addItems([*map(self._entry, copies)])
        if self._chosen in copies:
            self.copies.setCurrentRow(copies.index(self._chosen))
        else:
            self._choose(None)
        self.copies.blockSignals(False)

    def _entry(self, copy: Copy | Quote) -> str:
        score = self.workspace.score
        where = score.where(copy.start).capitalize()
        if isinstance(copy, Quote):
            return f"{where}: “{copy.text}”\n{copy.source}\n{quote_odds(copy)}"
        return f"{where}: {copy_extent(copy, score)}\n{copy_source(copy)}\n{copy_odds(copy)}"

    def _corpus_name(self) -> str:
        analysis = self.workspace.analysis
        return collections_text(self.workspace.project, analysis.collections, analysis.corpus_folder)

    def _go_to(self, index: int) -> None:
        copy, score = self._listed[index], self.workspace.score
        self.main.timeline.reveal(copy.start)
        if isinstance(copy, Quote):
            self.workspace.select(Region(copy.start, copy.end + 1, (score.tune,)))
            self._choose(None)
            return
        self.workspace.select(copy_region(score, copy))
        if copy != self._chosen:
            self._choose(copy)

    def _choose(self, copy: Copy | None) -> None:
        self._chosen, self._passage = copy, None
        self.source.hide()
        self.hear_source.setEnabled(False)
        for each in (self.hear_mine, self.rewrite):
            each.setEnabled(copy is not None)
        self.rewrite.setText("Release and rewrite this span" if copy and copy.pinned else "Rewrite this span")
        jobs, analysis = self.workspace.jobs, self.workspace.analysis
        jobs.cancel(CHANNEL)
        if copy:
            arguments = self.workspace.project, analysis.corpus_folder, copy
            job = "chimp_studio.worker.analysis_jobs:source"
            jobs.submit(CHANNEL, job, *arguments, done=self._show_source, worker=analysis.copies_worker)

    def _show_source(self, passage: tuple[Score, Region]) -> None:
        score, region = self._passage = passage
        self.source.show_score(score, afresh=True)
        self.source.highlight([(region, 0.22)])
        self.source.show()
        self.hear_source.setEnabled(True)

    def _hear_mine(self) -> None:
        if self._chosen:
            self.workspace.passage_wanted.emit(
                self.workspace.score, copy_region(self.workspace.score, self._chosen)
            )

    def _hear_source(self) -> None:
        if self._passage:
            self.workspace.passage_wanted.emit(*self._passage)

    def _rewrite(self) -> None:
        if self._chosen:
            composing.rewrite_copy(self.workspace, self._chosen)

    def _limit(self, kind: str, most: int) -> None:
        limits = self.workspace.project.controls.max_copy._replace(**{kind: most})
        settings.set_copy_limits(self.workspace, limits, self)

    def _show_short(self, wanted: bool) -> None:
        self.workspace.analysis.short_copies = wanted
        self.main.timeline.catch_up_soon()

    def _change_corpus(self) -> None:
        analysis, title = self.workspace.analysis, "Check against a folder of pieces"
        folder = (
            None
            if analysis.corpus_folder
            else QFileDialog.getExistingDirectory(self, title, self.main.folder)
        )
        if folder != "":
            analysis.check_against(folder)
            self.main.timeline.catch_up_soon()

    def _export(self) -> None:
        workspace, analysis = self.workspace, self.workspace.analysis
        name = f"{workspace.score.title or 'Untitled'} copies"
        if path := choose_destination(self.main, "Save the report as", name, "Text files", ".txt"):
            if not analysis.current("copies"):
                raise InputError("The check is still running; save the report when it has finished.")
            text = report(
                workspace.project,
                analysis.copies,
                self._words.quotes,
                analysis.collections,
                analysis.corpus_folder,
            )
            write_atomically(path, text.encode())
            workspace.say(f"Saved {path.name}")
