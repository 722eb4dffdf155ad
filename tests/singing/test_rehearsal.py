import re
from base64 import b64decode
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
import soundfile

from chimp_studio import formats
from chimp_studio.cli import main
from chimp_studio.formats import rehearsal
from tests.playback.listening import RATE, loudest_pitch, strength
from tests.singing.hymns import hymn

TITLE = "Żałm 23: <b>“$title”</b>"
SHORT = hymn("Sing to the Lord", "Tell of Zbyz-kow", choir="SB", bars=1)
SHORT = replace(SHORT, score=replace(SHORT.score, title=TITLE))


@pytest.fixture
def piece(tmp_path):
    formats.write(SHORT, tmp_path / "piece.chimp")
    return str(tmp_path / "piece.chimp")


def test_each_voice_is_forward_alone_and_left_out(spoken, tmp_path):
    assert "Zbyzkow" in rehearsal.write(SHORT, tmp_path, "wav")[0]
    sounds = {
        path.stem.rpartition(" - ")[2]: soundfile.read(path, always_2d=True)[0]
        for path in tmp_path.glob("*.wav")
    }
    assert len(sounds) == 7 and len(spoken) == 4
    with soundfile.SoundFile(next(tmp_path.glob("*Bass alone.wav"))) as file:
        assert (file.title, file.album, file.channels) == (f"{TITLE} - Bass alone", TITLE, 1)
    soprano, bass = (line[0].pitch for line in SHORT.score.voices)

    def heard(name, start, seconds=0.25):
        return sounds[name][round(start * RATE) : round((start + seconds) * RATE)]

    assert [loudest_pitch(heard("Soprano left out", at)) for at in (0.2, 0.8, 1.6)] == [
        bass,
        soprano,
        soprano,
    ]
    for first_beat in (4.9, 7.9):  # after the starting notes and a bar of clicks; and in the second verse
        level = {name: strength(heard(name, first_beat + 0.05), bass) for name in sounds}
        assert level["Bass forward"] > 1.3 * level["Full choir"] > 2.5 * level["Soprano forward"]
        assert max(level["Bass left out"], level["Soprano alone"]) < 0.05 * level["Bass alone"]


def test_the_command_writes_tagged_mp3s_and_a_page_that_needs_nothing_else(spoken, piece, tmp_path, capsys):
    words = ["rehearse", piece, "-o", str(tmp_path / "out"), "--tempo", "200"]
    assert main(words) == 0
    tracks, (page,) = sorted(tmp_path.glob("out/*.mp3")), tmp_path.glob("out/*.html")
    assert tracks[0].name == "Żałm 23 b “$title” b - Bass alone.mp3"
    assert f"{TITLE} - Bass alone".encode("utf-16") in tracks[0].read_bytes()[:200]
    assert soundfile.read(tracks[0])[0].std() > 0.02
    text = page.read_text("utf-8")
    assert "<b>" not in text and not re.search('(src|href)="(?!data:)', text)
    assert {b64decode(data) for data in re.findall('mpeg;base64,(.*?)"', text)} == {
        t.read_bytes() for t in tracks
    }
    assert "Lord" in "".join(fromstring(b64decode(re.search('xml;base64,(.*?)"', text)[1])).itertext())
    capsys.readouterr()
    assert main(words) == 2 and "--force" in capsys.readouterr().err


def test_without_voices_the_organ_stands_in_unless_singers_were_named(piece, tmp_path, capsys):
    assert main(["rehearse", piece, "-o", str(tmp_path / "out"), "--tempo", "400"]) == 0
    assert "download voices" in capsys.readouterr().err and len(list(tmp_path.glob("out/*"))) == 8
    assert main(["convert", piece, "-o", str(tmp_path / "sung.wav"), "--sound", "singers"]) == 2
    assert "download voices" in capsys.readouterr().err and not (tmp_path / "sung.wav").exists()


def test_convert_sings_one_verse_and_keeps_the_settings(spoken, piece, tmp_path, capsys):
    options = ["--verse", "2", "--soloists", "--no-room", "--respell", "Zbyzkow=zbish-koff"]
    for name in ("sung.wav", "kept.chimp"):
        assert main(["convert", piece, "-o", str(tmp_path / name), *options]) == 0
    assert capsys.readouterr().err == ""
    assert 2.3 < np.flatnonzero(soundfile.read(tmp_path / "sung.wav")[0][:, 0])[-1] / RATE < 2.9
    mixer = formats.read(tmp_path / "kept.chimp").project.mixer
    assert (mixer.room, mixer.singing.verse, mixer.singing.respellings) == (
        False,
        1,
        (("zbyzkow", "zbish-koff"),),
    )


@pytest.mark.parametrize(
    ("options", "cause"), [("--verse 3", "no words for verse 3"), ("--respell Lord", "not a respelling")]
)
def test_bad_options_are_named(piece, tmp_path, capsys, options, cause):
    assert main(["rehearse", piece, "-o", str(tmp_path / "out"), *options.split()]) == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_piece_too_long_is_refused_at_once(tmp_path):
    with pytest.raises(ValueError, match="minutes"):
        rehearsal.write(hymn(bars=60, tempo=10), tmp_path)
