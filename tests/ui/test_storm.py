"""Two thousand random edits, undos and redos."""

from itertools import islice
from random import Random

from chimp_studio.formats import project_file
from tests.pieces import chorale, pins
from tests.ui.random_actions import random_actions


def test_every_pin_holds_and_the_screen_matches_the_document(open_studio):
    musician = open_studio(chorale(4))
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
    for count, act in enumerate(islice(random_actions(musician, Random(5)), 2000), 1):
        act()
        if count % 100 == 0:
            assert musician.screen_is_true()
            saved = project_file.encode(workspace.project)
            assert project_file.decode(saved, "storm").project == workspace.project
    assert len(checked) > 400 and len(set(checked)) > 10

    last = workspace.project
    steps = len(workspace.history.past)
    musician.press("Ctrl+Z " * steps + "Ctrl+Y " * steps)
    assert musician.screen_is_true() and workspace.project == last
