"""Two thousand random edits, undos and redos."""

from itertools import islice
from random import Random

import pytest

from chimp_studio.formats import project_file
from chimp_studio.ui.timeline import view
from tests.pieces import chorale, pins
from tests.ui.random_actions import random_actions


@pytest.mark.parametrize("seed", range(4))
def test_every_pin_holds_and_the_screen_matches_the_document(open_studio, monkeypatch, seed):
    # Edits pause only where the test says, however slow the computer is.
    monkeypatch.setattr(view, "AFTER_THE_NOTES", 3_600_000)
    musician = open_studio(chorale(4))
    musician.window.chords._soon.blockSignals(True)  # real workers too name the chords only between edits
    workspace = musician.workspace
    asked = {}

    def watch():
        """Whatever the model is given pinned, it must give back."""
        step = workspace.history.present
        if workspace.busy:
            asked.update(pins=pins(workspace.score), past=len(workspace.history.past), name=step.name)
        elif asked and (asked["past"], asked["name"]) == (len(workspace.history.past), step.name):
            assert pins(workspace.score) == asked["pins"]
            checked.append(step.name)
        if not workspace.busy:
            asked.clear()

    checked = []
    workspace.changed.connect(watch)
    for count, act in enumerate(islice(random_actions(musician, Random(seed)), 500), 1):
        act()
        if count % 25 == 0:
            musician.rest()
        if count % 100 == 0:
            assert musician.screen_is_true()
            saved = project_file.encode(workspace.project)
            assert project_file.decode(saved, "storm").project == workspace.project
    assert len(checked) > 100 and len(set(checked)) > 10

    last = workspace.project
    steps = len(workspace.history.past)
    musician.press("Ctrl+Z " * steps + "Ctrl+Y " * steps)
    assert musician.screen_is_true() and workspace.project == last
