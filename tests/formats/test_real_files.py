"""Real hymn files, where a folder of them lies beside the checkout."""

import pytest

from chimp_studio import formats
from chimp_studio.errors import InputError
from chimp_studio.formats.validation import flaws
from tests.formats.pieces import names, sounds

# Voices, quarters as written, time, verses, and how the top voice begins. Tied notes count once.
EXPECTED = {
    "hymn_abc/openhymnal_nicaea.abc": (4, 64, "4/4", 4, "D4 D4 F♯4 F♯4 A4"),
    "hymn_abc/openhymnal_new_britain.abc": (4, 48, "3/4", 5, "D4 G4 B4 G4 B4"),
    "hymn_abc/openhymnal_carol.abc": (4, 48, "6/8", 5, "F4 D5 A4 C5 B♭4"),
    "hymn_abc/openhymnal_ebenezer.abc": (4, 128, "8/4", 3, "F4 F4 G4 A♭4 G4"),
    "hymn_abc/openhymnal_old_100th.abc": (4, 52, "6/4", 1, "G4 G4 F♯4 E4 D4"),
    "hymn_abc/freehymns_hyfrydol.abc": (4, 96, "3/4", 1, "F4 G4 F4 G4 A4"),
    "hymn_abc/nottingham_xmas.abc": (1, 35, "4/4", 0, "G4 C5 C5 C5 B4"),
    "hymn_kern/praetorius_001.krn": (4, 60, "4/4", 0, "A4 B4 C♯5 D5 E5"),
    "hymn_kern/ulenberg_001.krn": (1, 192, "2/1", 1, "C4 C4 C4 A3 B♭3"),
    "hymn_musicxml/amazing_grace_satb.mxl": (4, 49, "3/4", 2, "C4 F4 A4 G4 F4"),
    "hymn_musicxml/crossing_the_bar_barnby.musicxml": (4, 144, "4/4", 1, "E4 E4 E4 G4 G4"),
    "hymn_musicxml/goudimel_042_modern.mxl": (4, 108, "4/4", 0, "F4 G4 A4 G4 F4"),
    "hymn_musicxml/land_der_berge.musicxml": (2, 84, "3/4", 3, "C5 B♭4 A4 B♭4 C5"),
    "hymn_midi/ebenezer.mid": (4, 128, "4/2", 4, "F4 F4 G4 A♭4 G4"),
    "hymn_midi/stille_nacht.midi": (4, 72, "6/4", 3, "F4 G4 F4 D4 F4"),
    "midi/played_nicaea.mid": (4, 275, "4/4", 0, "D5 A4 A4 B4 F♯4"),
    "midi/karaoke_twinkle.kar": (2, 200, "4/4", 1, "G5 G5 D6 D6 E6"),
}
REFUSED = {"amazing_grace_hart.xml": "malformed at line 1598", "45a-SimpleRepeat.xml": "holds no notes"}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_opens_as_it_is_written(shared, name):
    score = formats.read(shared / "data/files" / name, repeats=False).project.score
    present = [voice for voice in range(4) if score.voices[voice]]
    opening = " ".join(names(score, present[0]).split()[:5])
    assert (
        len(present),
        score.length / 48,
        str(score.bars[0].meter),
        len(score.verses),
        opening,
    ) == EXPECTED[name]


def test_two_channels_part_into_the_voices_of_the_printed_hymn(shared):
    midi, abc = (
        formats.read(shared / "data/files" / name)
        for name in ("hymn_midi/ebenezer.mid", "hymn_abc/openhymnal_ebenezer.abc")
    )
    assert sounds(midi.project.score) == sounds(abc.project.score)
    assert sum(map(len, midi.project.score.verses)) == 240


def test_every_file_opens_and_survives_export_or_is_refused_with_its_cause(shared, tmp_path):
    for path in [*shared.glob("data/files/*/*"), *sorted(shared.glob("data/melodies/*"))[::4]]:
        if path.name in REFUSED:
            with pytest.raises(InputError, match=REFUSED[path.name]):
                formats.read(path)
            continue
        project = formats.read(path).project
        assert next(flaws(project), None) is None, path.name
        formats.write(project, tmp_path / "a.musicxml")
        back = formats.read(tmp_path / "a.musicxml").project.score
        assert (sounds(back), back.verses) == (sounds(project.score), project.score.verses), path.name
