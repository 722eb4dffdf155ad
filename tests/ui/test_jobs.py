"""Whole jobs, done as a musician would do them."""

from PySide6.QtCore import QPoint

from chimp_studio import formats
from chimp_studio.files import resource
from chimp_studio.harmony.breaches import parallels
from chimp_studio.music import QUARTER, Key, note_at
from tests.pieces import ALL, ALTO, BASS, SOPRANO, is_full, pins, sound

BAR = 4 * QUARTER


def click_copy(musician, copy):
    lane = musician.window.copies
    musician.window.timeline.reveal(copy.start)
    musician.click(lane, QPoint(lane.axis.x(copy.start) + 8, 10))
    musician.rest()
    return musician.window.show_panel("copies")


def test_pin_result_highlight_play_save_and_reopen_with_real_workers(open_studio, tmp_path):
    borrowed = formats.read(resource("examples/a-borrowed-tune.chimp")).project
    musician = open_studio(borrowed, inline=False)
    tick = musician.score.bars[1].start
    pitch = note_at(musician.score.voices[BASS], tick).pitch + 1
    musician.choose_voice(BASS)
    musician.pin(tick, pitch)
    musician.rest()
    assert (BASS, tick, QUARTER, pitch) in pins(musician.score) and is_full(musician.score)
    assert any(
        copy.over_limit and copy.source.startswith("bwv") for copy in musician.workspace.analysis.copies
    )
    assert musician.screen_is_true()

    musician.press("Space")
    musician.rig.wait(0.2)
    assert pitch in {sounding for _, sounding in musician.rig.ear.sounding}
    musician.press("Space")
    assert not musician.rig.ear.sounding

    musician.will_answer(tmp_path / "mine")
    musician.press("Ctrl+S")
    other = open_studio()
    other.will_answer(tmp_path / "mine.chimp")
    other.press("Ctrl+O")
    other.rest()
    assert other.workspace.project == musician.workspace.project
    assert not other.workspace.modified and other.window.windowTitle().startswith("mine")


def test_an_eight_bar_hymn_from_three_pins(musician):
    musician.press("Ctrl+N")
    dialog = musician.dialog()
    dialog.key.tonic.setFocus()
    musician.type("G")
    musician.fill(dialog.bars, "8")
    musician.press("Return")
    musician.come_back()
    musician.rest()
    assert (musician.score.key, len(musician.score.bars)) == (Key(1), 8)

    wanted = {(SOPRANO, 0, QUARTER, 71), (SOPRANO, 4 * BAR, QUARTER, 76), (BASS, 2 * BAR, QUARTER, 48)}
    for voice, tick, _, pitch in sorted(wanted):
        musician.choose_voice(voice)
        musician.pin(tick, pitch)
    before = musician.score
    musician.press("Ctrl+R")
    musician.rest()
    score = musician.score
    assert pins(score) == wanted and is_full(score) and sound(score) != sound(before)
    assert score.voices[BASS][-1].pitch % 12 == 7 and not list(parallels(score, 0, score.length))


def test_a_tune_is_typed_in_and_harmonised(musician):
    musician.press("Ctrl+N")
    musician.dialog()
    musician.press("Down Down Return")
    musician.come_back()
    musician.press("5 E E F G G F E D C C D E . E 4 D 6 D 5 E E F G G F E D C C D E . D 4 C 6 C")
    musician.rest()
    tune = [note[:3] for note in musician.score.voices[SOPRANO]]
    assert [pitch for *_, pitch in tune[:8]] == [64, 64, 65, 67, 67, 65, 64, 62]
    assert [duration for _, duration, _ in tune[12:15]] == [72, 24, 96] and len(musician.score.bars) == 8

    musician.press("Ctrl+Shift+H")
    musician.rest()
    score = musician.score
    assert sound(score)[SOPRANO] == tune and is_full(score) and score.key == Key()
    assert not musician.window.entry.active
    assert score.phrases[-1].end == score.length and score.voices[BASS][-1].pitch % 12 == 0
    assert not any(note.pinned for note in score.voices[ALTO])


def test_an_exercise_is_made_from_a_given_bass(musician):
    musician.press("Ctrl+N")
    dialog = musician.dialog()
    musician.press("Down Down")
    dialog.voice.setFocus()
    musician.press("End Return")
    musician.come_back()
    musician.press("C F G A F G 6 C Esc Ctrl+Shift+H")
    musician.rest()
    solution = musician.score
    assert is_full(solution) and [pin[0] for pin in pins(solution)] == [BASS] * 7

    musician.press("Ctrl+A")
    musician.click(musician.open_panel("selection").voices[BASS])
    musician.press("0")
    musician.rest()
    assert [len(musician.score.sounding(voice)) for voice in ALL] == [0, 0, 0, 7]
    musician.press("Ctrl+Z")
    assert musician.score is solution


def test_a_copied_span_is_found_heard_and_rewritten(open_studio):
    musician = open_studio(formats.read(resource("examples/a-borrowed-tune.chimp")).project)
    panel = click_copy(musician, next(copy for copy in musician.workspace.analysis.copies if copy.over_limit))
    span, before = musician.workspace.selection, musician.score
    assert "BWV" in panel.copies.currentItem().text()
    assert panel.source.isVisible() and panel.source.up_to_date
    for hear in (panel.hear_mine, panel.hear_source):
        musician.rig.ear.heard.clear()
        musician.click(hear)
        musician.rig.wait(2)
        assert musician.rig.ear.of("note_on")

    musician.click(panel.rewrite)
    musician.rest()
    inside = [c for c in musician.workspace.analysis.copies if span.start <= c.start and c.end <= span.end]
    assert sound(musician.score) != sound(before) and not inside
    assert {pin for pin in pins(before) if not span.start <= pin[1] < span.end} <= pins(musician.score)


def test_a_tune_from_a_file_is_harmonised_as_it_opens(musician, tmp_path):
    tune = tmp_path / "tune.abc"
    tune.write_text("X:1\nT:<b>Tune</b> & [*]\nM:3/4\nL:1/4\nK:G\nD|G2B|A2F|G2E|D2D|G2B|A2F|G3|]\n")
    musician.press("Ctrl+N")
    musician.dialog()
    musician.will_answer(tune)
    musician.press("Down Return")
    musician.rest()
    assert is_full(musician.score) and len(pins(musician.score)) == 14 and musician.score.key == Key(1)
    assert musician.workspace.path is None and musician.workspace.modified
