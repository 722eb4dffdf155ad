"""The Add menu, transposing and the print preview, in the whole window."""

from chimp_studio import formats
from chimp_studio.formats.writing import musicxml
from chimp_studio.music import Key
from tests.formats.marked import BAR, anthem, bars, plain


def test_marks_are_entered_shown_and_undone(open_studio):
    musician = open_studio(plain())
    musician.select_beats(0, 2 * BAR)
    musician.press("< ,")
    for name in ("repeat_signs", "dynamic_p"):
        musician.window.commands[name].trigger()
    musician.press("Alt+Shift+T")
    musician.dialog()
    musician.type("Gently = 66")
    musician.press("Return")
    musician.come_back()
    musician.rest()
    score = musician.score
    assert [each.text or each.kind for each in score.directions] == ["p", "Gently", "crescendo", "breath"]
    assert [sign[:2] for sign in score.signs] == [(2 * BAR, "repeatend")] and score.tempos[0][1] == 66
    assert any(b"Gently" in picture.system.svg for picture in musician.window.score_view.pictures.values())
    assert musician.window.signs.isVisible() and musician.screen_is_true()
    musician.press("Ctrl+Z " * 5)
    assert musician.score == plain().score and not musician.window.signs.isVisible()


def test_a_lower_voice_is_given_words(open_studio):
    musician = open_studio(plain())
    musician.workspace.select(bars(0, 1, (3,)))
    musician.window.commands["own_words"].trigger()
    dialog = musician.dialog()
    musician.type("a b c d e")
    musician.press("Return")
    assert "the bass has 4" in dialog.problem.text()
    musician.fill(dialog.text, "A-men _ now")
    musician.press("Return")
    assert [each.text for each in musician.score.own_words] == ["A", "men", "now"]


def test_transposing_to_a_key_warns_before_and_after(open_studio):
    musician = open_studio(plain())
    musician.press("Ctrl+T")
    dialog = musician.dialog()
    dialog.key.setFocus()
    musician.type("A")
    assert dialog.interval.currentText() == "down major third" and "below its range" in dialog.outcome.text()
    musician.press("Return")
    musician.rest()
    assert musician.score.key == Key(-4) and "A♭3 is below the soprano’s range" in musician.warning


def test_an_imported_repeat_stays_a_repeat(musician, tmp_path):
    formats.write(anthem(), tmp_path / "a.musicxml")
    musician.window.documents.open(tmp_path / "a.musicxml")
    musician.rest()
    assert musician.score.signs == anthem().score.signs


def test_the_preview_shows_what_is_exported(open_studio, tmp_path):
    musician = open_studio(anthem())
    musician.press("Ctrl+Shift+P")
    preview = musician.dialog()
    musician.fill(preview.staff, "14")
    musician.press("Tab")
    musician.rest()
    count = len(preview.view.pages)
    assert count > 1 and "14.0 mm" in preview.outcome.text()
    musician.will_answer(tmp_path / "a.pdf")
    musician.click(preview.export_button)
    musician.until((tmp_path / "a.pdf").exists)
    assert (tmp_path / "a.pdf").read_bytes().count(b"/Type /Page\n") == count
    preview.fit.setValue(1)
    musician.rest()
    assert len(preview.view.pages) == 1


def test_an_empty_piece_for_a_bass_has_a_bass_staff(musician):
    musician.press("Ctrl+N")
    dialog = musician.dialog()
    musician.click(dialog.ways["type"])
    dialog.voice.show_value(3)
    musician.click(dialog.go)
    musician.rest()
    assert "<sign>G</sign>" not in musicxml.document(musician.score, formats.Printing())
