"""Titles, words and file names full of markup, quotes and other scripts."""

import shutil
import subprocess
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest
from PySide6.QtGui import QImage

from chimp_studio import formats
from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.formats.engraving.systems import system
from chimp_studio.music import Syllable
from tests.formats.pieces import hymn, open_text

MARKUP = ["<b>", "&amp;", "]]>", "<!--", "\"'", "\\n", "/la", "%s{0}", "a_b", "_a_", "-a", "a-", "@T", "&#0;"]
SCRIPTS = ["Господи", "Κύριε", "שלום", "主よ", "🎵", "©€", "Łódź"]
# What no file or page can show on one line, and what becomes of it.
UNPRINTABLE = {"a\r\nb\tc": "a b c", "a\0\x07\x1b\x9fb": "ab", "a\udcffb": "ab"}
TEXTS = {text: text for text in MARKUP + SCRIPTS} | UNPRINTABLE


def piece(*texts):
    score = hymn(8).score
    verse = tuple(Syllable(note.start, text) for note, text in zip(score.voices[0], texts, strict=False))
    return Project(replace(score, title=" ".join(texts), composer=texts[0], verses=(verse, verse)))


@pytest.mark.parametrize("name", ["a.musicxml", "a.mxl", "a.mid"])
def test_exports_come_back_with_the_same_text(tmp_path, name):
    for texts in [[text] for text in TEXTS] + [list(TEXTS)]:
        formats.write(piece(*texts), tmp_path / name)
        back, wanted = formats.read(tmp_path / name).project.score, piece(*map(TEXTS.get, texts)).score
        assert (back.title, back.verses) == (wanted.title, wanted.verses)
        assert name == "a.mid" or back.composer == wanted.composer


def test_a_project_keeps_every_character_or_is_not_saved(tmp_path):
    project = piece(*list(TEXTS)[:-1])
    formats.write(project, tmp_path / "a.chimp")
    with pytest.raises(InputError, match="“ab” is not Unicode"):
        formats.write(piece("a\udcffb"), tmp_path / "a.chimp")
    assert formats.read(tmp_path / "a.chimp").project == project


def test_pages_and_the_screen_show_the_text_itself(tmp_path):
    project = piece("la", *TEXTS)
    formats.write(project, tmp_path / "a.svg")
    row = system(project.score, formats.Printing(), range(8), 60_000)
    page, screen = (
        {text.text for text in fromstring(svg).iterfind(".//{*}text")}
        for svg in ((tmp_path / "a.svg").read_bytes(), row.svg)
    )
    assert set(TEXTS.values()) <= page & screen
    assert " ".join(["la", *TEXTS.values()]) in page


def test_a_long_title_in_wide_letters_stays_on_the_paper(qapp, tmp_path):
    formats.write(Project(replace(hymn(2).score, title="主" * 50)), tmp_path / "a.png")
    image = QImage(str(tmp_path / "a.png"))
    inked = [
        x for x in range(image.width()) for y in range(130, 155, 5) if image.pixelColor(x, y).red() < 200
    ]
    assert 100 < min(inked) < max(inked) < image.width() - 100


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
def test_a_pdf_holds_the_text(qapp, tmp_path):
    formats.write(piece(*TEXTS), tmp_path / "a.pdf")
    found = subprocess.check_output(["pdftotext", "-raw", tmp_path / "a.pdf", "-"], encoding="utf-8")
    assert [text for text in (*MARKUP, "Господи", "Κύριε", "Łódź") if found.count(text) < 3] == []


def test_a_file_name_is_only_ever_text(tmp_path):
    stem = "&amp; %s {0} 'Господи' שלום 主 🎵"
    assert open_text(tmp_path, f"{stem}.abc", "K:C\nCDEF|").project.score.title == stem
    with pytest.raises(InputError) as caught:
        open_text(tmp_path, f"{stem}.mid", "")
    assert str(caught.value) == f"“{stem}.mid” is empty."


def test_abc_and_kern_have_their_own_escapes(tmp_path):
    abc = open_text(tmp_path, "a.abc", "T:100\\% <b> R\\&B &amp; &not % note\nK:C\nCDEF|")
    kern = open_text(tmp_path, "a.krn", "!!!OTL: Gr&uuml;n <b> &\n**kern\t**text\n4c\tsch&ouml;n\n*-\t*-")
    assert abc.project.score.title == "100% <b> R&B & &not"
    assert (kern.project.score.title, kern.project.score.verses[0][0].text) == ("Grün <b> &", "schön")
