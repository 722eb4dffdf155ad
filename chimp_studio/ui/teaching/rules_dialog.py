"""The dialog that chooses which rules of voice leading are marked."""

from PySide6.QtWidgets import QCheckBox, QGridLayout

from chimp_studio.harmony.marks import MARK_KINDS, RULE_SETS, RuleChoice, parse_rules
from chimp_studio.ui.dialogs.base import Dialog
from chimp_studio.ui.teaching import preferences
from chimp_studio.ui.widgets import Dropdown, form, label
from chimp_studio.ui.window import MainWindow

_ROWS = 12


class RulesDialog(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Rules of marking", "Use these rules")
        rules, grid = self.workspace.analysis.rules, QGridLayout()
        self.rule_set = Dropdown(
            "Start from", [(title, name) for name, title in RULE_SETS.items()], self._tick
        )
        self.rule_set.show_value(rules.partition(",")[0])
        self.boxes = {kind: QCheckBox(f"{mark.title} ({mark.severity})") for kind, mark in MARK_KINDS.items()}
        for index, box in enumerate(self.boxes.values()):
            grid.addWidget(box, index % _ROWS, index // _ROWS)
        hint = "Bach’s rules also pass the liberties that he takes, such as parallels across a fermata."
        self.add(form(self.rule_set), label(hint, "hint"), grid)
        self._tick(rules)

    def perform(self) -> None:
        kinds = frozenset(kind for kind, box in self.boxes.items() if box.isChecked())
        preferences.use_rules(self.main, str(RuleChoice(kinds, parse_rules(self.rule_set.value).licences)))
        self.accept()

    def _tick(self, rules: str) -> None:
        for kind, box in self.boxes.items():
            box.setChecked(kind in parse_rules(rules).kinds)
