"""The side panel's controls, and the dialogs."""

from statistics import mean

import psutil
import pytest

from chimp_studio import formats
from chimp_studio.corpus.bach import bach
from chimp_studio.document.project import Project
from chimp_studio.models.controls import Link
from chimp_studio.music import QUARTER, Key, Meter, note_at, within
from tests.pieces import ALTO, BASS, SOPRANO, chorale, is_full, pins, sound

BAR = 4 * QUARTER


def set_to(musician, widget, keys):
    widget.setFocus()
    musician.press(keys)
    musician.rest()


def test_key_time_length_tempo_and_seed_are_set(musician):
    panel = musician.open_panel("piece")
    melody = {(note.start, note.pitch) for note in musician.score.voices[SOPRANO]}
    panel.key.tonic.setFocus()
    musician.type("D")
    musician.rest()
    kept = melody & {(note.start, note.pitch - 2) for note in musician.score.voices[SOPRANO]}
    assert musician.score.key == Key(2) and len(kept) > 0.7 * len(melody)
    set_to(musician, panel.meter, "Down")
    for field, text in ((panel.length, "12"), (panel.tempo, "96"), (panel.seed, "7")):
        musician.fill(field, text)
        set_to(musician, field, "Return")
    score = musician.score
    assert [bar.meter for bar in score.bars] == [Meter(3, 4)] * 12 and is_full(score)
    assert (score.tempos[0].quarters_per_minute, musician.workspace.project.controls.seed) == (96, 7)
    assert score.phrases[-1].end == score.length


def test_a_new_key_leaves_the_pins_where_they_are(musician):
    musician.pin(0, 74)
    set_to(musician, musician.open_panel("piece").key.mode, "Down")
    assert musician.score.key == Key(-3, "minor") and pins(musician.score) == {(SOPRANO, 0, QUARTER, 74)}


def test_a_range_is_obeyed_and_an_impossible_one_is_put_back(musician):
    lowest, highest = musician.open_panel("piece").ranges[BASS]
    musician.fill(lowest, "C3")
    set_to(musician, lowest, "Return")
    assert min(note.pitch for note in musician.score.voices[BASS]) >= 48
    musician.fill(highest, "D3")
    set_to(musician, highest, "Return")
    assert "at least a fifth" in musician.warning and highest.text() == "E4"


def test_the_ornament_slider_acts_on_the_selection_alone(musician):
    panel, before = musician.open_panel("compose"), musician.score
    musician.select_beats(0, 4 * BAR)
    counts = []
    for key in ("Home", "End"):
        set_to(musician, panel.ornament.slider, key)
        counts.append(sum(len(within(line, 0, 4 * BAR)) for line in musician.score.voices))
    assert counts[0] < counts[1] and len(musician.workspace.project.controls.passages) == 1
    assert within(musician.score.voices[ALTO], 5 * BAR, 8 * BAR) == within(
        before.voices[ALTO], 5 * BAR, 8 * BAR
    )


def test_the_distance_slider_steers_the_next_take(musician):
    slider, before = musician.open_panel("compose").distance.slider, sound(musician.score)
    shared = []
    for key in ("Home", "End"):
        set_to(musician, slider, f"{key} Ctrl+R")
        shared.append(
            mean(note in old for old, new in zip(before, sound(musician.score), strict=True) for note in new)
        )
        musician.press("Ctrl+Z")
    assert shared[0] > shared[1] + 0.2


def test_a_phrase_gets_a_key_of_its_own(musician):
    panel, phrases = musician.open_panel("selection"), musician.score.phrases
    musician.select_beats(2 * BAR, 2 * BAR + 2 * QUARTER)
    musician.rest()
    panel.key.tonic.setFocus()
    musician.type("G")
    musician.rest()
    assert musician.score.keys == ((0, Key()), (phrases[0].end, Key(1)), (phrases[1].end, Key()))


def test_linked_spans_follow_an_edit_to_either(musician):
    panel = musician.open_panel("selection")
    musician.select_beats(0, BAR)
    musician.rest()
    for toggle in panel.voices[1:]:
        musician.click(toggle)
    musician.rest()
    musician.fill(panel.repeat_bar, "5")
    musician.fill(panel.repeat_interval, "2")
    set_to(musician, panel.link, "Space")
    assert musician.workspace.project.controls.links == (Link(0, 4 * BAR, BAR, (SOPRANO,), 2),)
    assert musician.window.links.isVisible()
    for tick, pitch, expected in ((QUARTER, 72, [72, 74]), (4 * BAR + QUARTER, 71, [69, 71])):
        musician.pin(tick, pitch)
        musician.rest()
        soprano = musician.score.voices[SOPRANO]
        assert [note_at(soprano, at).pitch for at in (QUARTER, 4 * BAR + QUARTER)] == expected


def test_pins_that_contradict_a_link_are_named_and_nothing_changes(musician):
    musician.pin(0, 72)
    musician.pin(BAR, 74)
    musician.rest()
    before = musician.workspace.project
    musician.select_beats(0, BAR)
    musician.press("R")
    musician.rest()
    assert musician.workspace.project is before
    assert "bar 1, beat 1" in musician.warning and "bar 2, beat 1" in musician.warning


def test_alternatives_are_tried_in_place_compared_kept_and_put_back(musician):
    before = musician.score
    musician.select_beats(2 * BAR, 4 * BAR)
    musician.press("Ctrl+Shift+R")
    panel, heard = musician.open_panel("takes"), []
    for thumbnail in (*panel.thumbnails[1:], panel.thumbnails[0]):
        musician.click(thumbnail)
        heard.append(str(sound(musician.score)))
    assert len(set(heard)) == 5 and musician.score is before and not musician.workspace.history.past
    musician.click(panel.thumbnails[2])
    musician.click(panel.keep)
    kept = within(musician.score.voices[SOPRANO], 2 * BAR + QUARTER, 3 * BAR)
    musician.press("Ctrl+R")
    musician.rest()
    assert not any(thumbnail.isEnabled() for thumbnail in panel.thumbnails)
    musician.click(panel.use)
    musician.rest()
    assert within(musician.score.voices[SOPRANO], 2 * BAR + QUARTER, 3 * BAR) == kept


def test_the_copy_slider_is_obeyed_and_a_folder_is_checked_and_reported(open_studio, tmp_path):
    musician = open_studio(Project(bach()["bwv304"]))
    panel, analysis = musician.open_panel("copies"), musician.workspace.analysis
    assert any(copy.source == "bwv304" for copy in analysis.copies)
    (tmp_path / "mine").mkdir()
    formats.write(musician.workspace.project, tmp_path / "mine" / "old.chimp")
    musician.will_answer(tmp_path / "mine")
    musician.click(panel.against)
    musician.rest()
    assert {copy.source for copy in analysis.copies} == {"old.chimp"}
    musician.will_answer(tmp_path / "report")
    musician.click(panel.export)
    assert "old.chimp" in (tmp_path / "report.txt").read_text(encoding="utf-8")
    musician.come_back()
    musician.click(panel.against)
    set_to(musician, panel.melody.slider, "Left")
    assert musician.workspace.project.controls.max_copy.melody == 11 and not analysis.copies


def test_a_mark_is_explained_and_leads_to_its_place(musician):
    musician.press("N C D Home Alt+4 C D Esc")
    panel = musician.open_panel("marks")
    (item,) = (
        panel.marks.item(i) for i in range(panel.marks.count()) if "octaves" in panel.marks.item(i).text()
    )
    musician.click(panel.marks.viewport(), panel.marks.visualItemRect(item).center())
    assert musician.workspace.selection == (QUARTER, 2 * QUARTER, (SOPRANO, BASS))


def test_a_mark_that_is_clicked_again_is_gone_to_again(musician):
    musician.press("N C D Home Alt+4 C D Esc")
    marks = musician.open_panel("marks").marks
    for _ in range(2):
        musician.workspace.select(None)
        musician.click(marks.viewport(), marks.visualItemRect(marks.item(0)).center())
        assert musician.workspace.selection is not None


def test_a_cadence_and_a_link_go_by_the_selection_wherever_the_cursor_is(musician):
    panel = musician.open_panel("selection")
    musician.select_beats(2 * BAR + QUARTER, 2 * BAR + 3 * QUARTER)
    musician.press("Shift+Home")
    musician.rest()
    assert musician.workspace.cursor == 0
    set_to(musician, panel.cadence, "Down")
    assert [phrase.cadence for phrase in musician.score.phrases[:2]] == [None, "perfect"]
    musician.fill(panel.repeat_bar, "5")
    set_to(musician, panel.link, "Space")
    assert musician.workspace.project.controls.links[-1][:2] == (2 * BAR + QUARTER, 4 * BAR + QUARTER)


def test_the_thesis_model_is_chosen_and_keeps_the_pins(open_studio):
    musician = open_studio(chorale(4))
    musician.pin(0, 72)
    panel = musician.open_panel("models")
    set_to(musician, panel.model, "Down Down")
    set_to(musician, panel.order, "Down")
    controls = musician.workspace.project.controls
    assert (controls.model, controls.order, musician.warning) == ("comp", 2, "")
    assert pins(musician.score) == {(SOPRANO, 0, QUARTER, 72)}


@pytest.fixture
def hymns(tmp_path):
    folder = tmp_path / "hymns"
    folder.mkdir()
    formats.write(chorale(4), folder / "one.chimp")
    (folder / "torn.mid").write_bytes(b"MThd")
    return folder


def begin_training(musician, folder, style):
    musician.window.commands["train"].trigger()
    dialog = musician.dialog()
    dialog.folder.setText(str(folder))
    musician.will_answer(style)
    musician.click(dialog.go)
    return dialog


def test_a_style_is_trained_used_and_missed(musician, hymns, tmp_path):
    dialog = begin_training(musician, hymns, tmp_path / "mine.style")
    musician.rest()
    assert dialog.bar.value() == 100 and "torn.mid" in dialog.skipped.item(0).text()
    musician.click(dialog.go)
    musician.rest()
    assert musician.workspace.project.controls.style == str(tmp_path / "mine.style")
    formats.write(musician.workspace.project, tmp_path / "styled.chimp")
    (tmp_path / "mine.style").unlink()
    musician.will_answer("Don’t save")
    musician.window.documents.open(tmp_path / "styled.chimp")
    assert "mine.style is missing" in musician.warning and is_full(musician.score)


def test_cancel_ends_the_training_process_and_writes_nothing(open_studio, hymns, tmp_path):
    musician = open_studio(inline=False)
    dialog = begin_training(musician, hymns, tmp_path / "mine.style")
    musician.until(lambda: dialog.bar.value() > 0)
    trainer = psutil.Process(musician.workspace.jobs.workers["trainer"].pid)
    musician.click(dialog.cancel)
    assert not trainer.is_running() and not list(tmp_path.glob("*.style"))


def test_a_hymn_metre_and_form_are_followed_and_a_bad_one_is_explained(musician):
    musician.press("Ctrl+N")
    dialog = musician.dialog()
    musician.fill(dialog.hymn_metre, "plenty")
    musician.press("Return")
    assert "is not a hymn metre" in dialog.problem.text()
    musician.fill(dialog.hymn_metre, "8.6.8.6")
    musician.fill(dialog.form, "ABAC")
    musician.press("Return")
    musician.rest()
    assert [len(phrase.syllables) for phrase in musician.score.phrases] == [8, 6, 8, 6]
    assert musician.workspace.project.controls.links and is_full(musician.score)


def test_an_upbeat_may_be_an_eighth_but_not_a_whole_bar(musician):
    musician.press("Ctrl+N")
    dialog = musician.dialog()
    musician.press("Down Down")
    assert dialog.upbeat.isVisible() and not dialog.form.isVisible()
    set_to(musician, dialog.meter, "Down")
    set_to(musician, dialog.upbeat, "End Return")
    assert "shorter than a bar of 3/4" in dialog.problem.text()
    set_to(musician, dialog.upbeat, "Home Down Return")
    assert [bar.duration for bar in musician.score.bars] == [QUARTER // 2, 3 * QUARTER]


def test_the_piece_is_transposed_pins_and_all(musician):
    musician.pin(0, 72)
    musician.press("Ctrl+T")
    musician.dialog()
    musician.type("-2")
    musician.press("Return")
    musician.rest()
    assert musician.score.key == Key(-2) and pins(musician.score) == {(SOPRANO, 0, QUARTER, 70)}


def test_a_tune_is_harmonised_in_a_chosen_voice(musician):
    musician.press("Shift+P")
    tune = [note.pitch % 12 for note in musician.score.voices[SOPRANO]]
    musician.window.commands["harmonise_as"].trigger()
    musician.dialog().voice.setFocus()
    musician.press("Down Down Return")
    musician.rest()
    assert [note.pitch % 12 for note in musician.score.voices[2]] == tune and is_full(musician.score)


def test_harmonising_without_a_pinned_tune_keeps_the_melody_and_the_key(musician):
    musician.pin(0, 70)
    musician.rest()
    before = musician.score
    musician.press("Ctrl+Shift+H")
    musician.rest()
    assert sound(musician.score)[SOPRANO] == sound(before)[SOPRANO] and musician.score.keys == before.keys
    assert sound(musician.score)[BASS] != sound(before)[BASS]
