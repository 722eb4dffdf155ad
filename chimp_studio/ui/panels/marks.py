"""The page for marking an exercise: each fault in a sentence, with the change that mends it."""

from itertools import count

from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QCheckBox, QListWidgetItem

from chimp_studio.document.markings import beat_at
from chimp_studio.harmony.findings import Fault, Mending
from chimp_studio.harmony.marks import INKS, RULE_SETS, tally
from chimp_studio.music import Score
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.teaching import preferences
from chimp_studio.ui.teaching.audition import accept, hear
from chimp_studio.ui.widgets import Dropdown, button, label, row, sentence_list
from chimp_studio.ui.window import MainWindow

MOST = 300
_CHANNEL = "mending"


class MarksPanel(Panel):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        options = [(title, name) for name, title in RULE_SETS.items()]
        self.rules = Dropdown("Rules", options, lambda rules: preferences.use_rules(window, rules))
        self.drawn = QCheckBox("Draw them on the score")
        self.drawn.clicked.connect(lambda wanted: preferences.draw_marks(window, wanted))
        self.summary, self.advice = label(role="hint"), label()
        self.marks = sentence_list("Voice-leading marks", self._go_to)
        self.hear, self.accept = (
            button("Hear it mended", self._hear, "play"),
            button("Accept", self._accept, "tick"),
        )
        self.add(
            "1. Open the pupil’s work",
            row(
                self.command_button("Open a file…", "open_answer", "open", primary=True),
                self.command_button("Mark a folder…", "mark_folder"),
            ),
            "2. Read the marks",
            row(self.rules, self.command_button("Choose rules…", "rules")),
            self.drawn,
            self.summary,
        )
        self.column.addWidget(self.marks, 1)
        self.add(
            self.advice,
            row(self.hear, self.accept),
            row(
                button("Print marked…", self._print, "print"),
                self.command_button("Set exercises…", "exercises"),
            ),
        )
        self._listed: tuple[Fault, ...] | None = None
        self._asked: tuple[Score, Fault] | None = None
        self._withdraw()
        self.workspace.analysis.changed.connect(self.refresh_if_shown)
        self.workspace.changed.connect(self._withdraw_if_asked)

    def refresh(self) -> None:
        faults, rules = self.workspace.analysis.faults, self.workspace.analysis.rules
        self.rules.show_value(rules, "My own")
        self.drawn.setChecked(preferences.marks_drawn(self.main))
        if faults == self._listed:
            return
        self._listed, where, numbers = faults, self.workspace.score.where, count(1)
        self.marks.clear()
        self._withdraw()
        for fault in faults[:MOST]:
            # A request that had to give is not drawn on the score, and so has no number.
            place = where(fault.tick).capitalize()
            heading = f"{next(numbers)}. {place}: {fault.severity}" if fault.kind else place
            (stripe := QPixmap(4, 16)).fill(QColor(INKS[fault.severity]))
            self.marks.addItem(QListWidgetItem(stripe, f"{heading}\n{fault.sentence}"))
        if not faults:
            self.summary.setText(
                "No marks. Faults in your own notes would be listed here, "
                "and so would parallels and any request that could not be kept."
            )
        elif len(faults) > MOST:
            self.summary.setText(f"The first {MOST} of {len(faults):,} marks.")
        else:
            self.summary.setText(f"{tally(faults)} Click one to go there.")

    def _go_to(self, index: int) -> None:
        if self._listed:
            fault, workspace = self._listed[index], self.workspace
            beat = beat_at(workspace.score, fault.tick)
            workspace.select(beat._replace(voices=tuple(sorted(fault.voices))) if fault.voices else beat)
            self.main.timeline.reveal(fault.tick)
            if self._asked != (workspace.score, fault):
                self._withdraw()
                if fault.notes and workspace.analysis.current("harmony"):
                    self._asked = workspace.score, fault
                    self.advice.setText("Looking for the smallest change…")
                    job = "chimp_studio.teaching.mending:mending"
                    workspace.jobs.submit(
                        _CHANNEL, job, *self._asked, workspace.analysis.rules, done=self._offer
                    )

    def _offer(self, mending: Mending) -> None:
        self._mending = mending
        self.advice.setText(mending.sentence)
        for each in (self.hear, self.accept):
            each.setEnabled(bool(mending.notes))

    def _withdraw_if_asked(self) -> None:
        if self._asked:
            self._withdraw()

    def _withdraw(self) -> None:
        self._asked = None
        self.workspace.jobs.cancel(_CHANNEL)
        self._offer(Mending((), ""))

    def _print(self) -> None:
        preferences.begin_marking(self.main)
        self.main.commands["preview"].trigger()

    def _hear(self) -> None:
        if self._asked:
            beat = beat_at(self.workspace.score, self._asked[1].tick)
            hear(self.workspace, self._mending.notes, beat.start, beat.end)

    def _accept(self) -> None:
        accept(self.workspace, "Mend fault", self._mending.notes)
