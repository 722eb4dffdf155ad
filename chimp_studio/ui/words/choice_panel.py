"""The page that asks things of all the words, such as a rhyme scheme, or of the chosen word."""

from functools import partial

from chimp_studio.document.arrangement import row_title
from chimp_studio.text.controls import PARTS
from chimp_studio.text.spelling import split_list
from chimp_studio.text.verse import scheme_letters
from chimp_studio.ui.panels.panel import Panel
from chimp_studio.ui.studio import StudioWindow
from chimp_studio.ui.widgets import Dropdown, form, label
from chimp_studio.ui.words.fields import Text


class WordChoicePanel(Panel):
    def __init__(self, window: StudioWindow) -> None:
        super().__init__(window)
        self.controller = controller = window.words.controller
        self.rhyme = Text(
            "Rhyme",
            "none",
            self.guarded(lambda text: controller.steer("Change rhyme", rhyme=scheme_letters(text))),
        )
        self.themes = Text(
            "Must appear",
            "shepherd, morning",
            lambda text: controller.steer("Change themes", themes=tuple(split_list(text))),
        )
        self.banned = Text(
            "Never write",
            "thee, thou",
            lambda text: controller.steer("Ban words", banned=tuple(split_list(text))),
        )
        self.chosen = label(role="hint")
        parts = (("any", ""), *((part, part) for part in PARTS))
        self.part = Dropdown("Part of speech", parts, partial(controller.hint, "part"))
        self.letter = Text("First letter", "any", partial(controller.hint, "letter"))
        self.rhymes_with = Text("Rhymes with", "anything", partial(controller.hint, "rhyme"))
        self.add(
            "Every verse",
            form(self.rhyme, self.themes, self.banned),
            "One word",
            self.chosen,
            form(self.part, self.letter, self.rhymes_with),
        )
        self.column.addStretch()
        controller.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        project, place = self.workspace.project, self.controller.place
        controls, score = project.words, project.score
        self.rhyme.show_value(controls.rhyme)
        self.themes.show_value(", ".join(controls.themes))
        self.banned.show_value(", ".join(controls.banned))
        where = score.where(min(place.tick, score.length - 1))
        self.chosen.setText(f"{row_title(project, place.verse)}, {where}. Click another above the music.")
        hints = {hint.kind: hint.value for hint in controls.hints if hint[:2] == place}
        self.part.show_value(hints.get("part", ""))
        self.letter.show_value(hints.get("letter", ""))
        self.rhymes_with.show_value(hints.get("rhyme", ""))
