"""The search for commands."""

from PySide6.QtWidgets import QApplication

from chimp_studio.ui.search.dialog import searchable
from chimp_studio.ui.search.matching import Index
from chimp_studio.ui.search.synonyms import KEYWORDS

WANTED = {
    "harmonize": "harmonise",
    "harmonize my melody": "harmonise_panel",
    "descant": "arrange",
    "pdf": "export",
    "slower": "piece_panel/Tempo",
    "how do I change the key signature?": "piece_panel/Key",
    "insert measure": "insert_bar",
    "crotchet": "quarter",
    "paste lyrics": "type_words",
    "consecutive fifths": "marks_panel",
    "practice mp3": "rehearsal_tracks",
    "tranpsose": "transpose",
    "metro": "metronome",
    "TTBB": "harmonise_panel/Choir",
    "grade homework": "marks_panel",
    "da capo": "sign_dacapo",
    "Ctrl+Shift+R": "alternatives",
    "automaton": "automaton_panel",
}


def test_a_musicians_own_words_find_the_command_and_so_does_its_name(musician):
    entries = [entry for entry, _ in searchable(musician.window)]
    index = Index(entries)
    assert {query: index.find(query)[0].name for query in WANTED} == WANTED
    assert set(KEYWORDS) <= {entry.name for entry in entries}
    assert [entry.text for entry in entries if entry not in index.find(entry.text)[:3]] == []
    assert index.find("xylophone") == index.find("<&>") == []


def test_a_result_shows_its_place_and_keys_and_enter_runs_it(musician):
    length = musician.score.length
    musician.press("Ctrl+F")
    dialog = musician.dialog()
    musician.type("add measure")
    musician.press("Down Up")
    row = dialog.results.currentItem()
    assert [row.text(column) for column in range(3)] == ["Add a bar at the end", "Edit", "Ctrl+B"]
    musician.press("Return")
    assert musician.score.length > length


def test_a_setting_is_gone_to_and_a_command_that_cannot_run_says_so(musician):
    musician.press("Ctrl+F")
    dialog = musician.dialog()
    musician.type("undo")
    musician.press("Return")
    assert "nothing to work on" in dialog.problem.text()
    musician.fill(dialog.query, "bpm")
    musician.press("Return")
    musician.come_back()
    assert QApplication.focusWidget() is musician.window.show_panel("piece").tempo
