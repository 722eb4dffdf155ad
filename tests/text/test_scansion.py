from random import Random

import pytest

from chimp_studio.errors import InputError
from chimp_studio.text.singing import lexicon
from chimp_studio.text.singing.scansion import beats_of, scan, scan_stanza
from chimp_studio.text.singing.sounds import pronounce
from chimp_studio.text.verse import metre_lines, parse_metre, rhyme_groups


def sung(line, count=None):
    return " ".join("-".join(word.parts) for word in scan(line, count))


@pytest.mark.parametrize(
    "divided",
    [
        "ho-ly", "o-ver", "heav-en", "heav'n", "heav'n-ly", "o'er", "ev'-ry", "pow'r", "sa-viour", "lead-eth",
        "go-est", "giv'st", "par-don'd", "cre-a-tion", "be-ing", "lit-tle", "tongue", "a-wake", "some-thing",
        "de-sire", "our", "hal-le-lu-jah", "zor-blax", "bless-èd", "“Re-joice!”", "shep-herd's",
    ],
)  # fmt: skip
def test_words_divide_as_a_hymnal_prints_them(divided):
    assert sung(divided.replace("-", "")) == divided


def test_a_hyphen_overrides_the_split():
    assert sung("bless-ed hea-ven fi-re Je-sus") == "bless-ed hea-ven fi-re Je-sus"
    assert sung("The sea - the sky") == "The sea— the sky" and sung("A - men") == "A-men"
    assert sung("A - maz- ing grace") == "A-maz-ing grace"
    assert sung("ever-living") == "ev-er-liv-ing"
    assert sung("th’ eternal") == "th'e-ter-nal"


def test_a_line_is_elided_or_drawn_out_to_fit():
    assert sung("Praise, my soul, the King of heaven", 8).endswith("heav-en")
    assert sung("Praise, my soul, the King of heaven", 7).endswith(" heaven")
    assert sung("Blessed assurance, Jesus is mine", 9).startswith("Bless-ed")
    assert sung("That glorious song of old") == "That glo-rious song of old"


def test_a_stanza_finds_its_own_metre():
    lines = scan_stanza(
        [
            "Praise, my soul, the King of heaven;",
            "To his feet thy tribute bring.",
            "Ransomed, healed, restored, forgiven,",
            "Who like me his praise should sing?",
        ]
    )
    assert [beats_of([line]) for line in lines] == ["10101010", "1010101"] * 2
    assert beats_of([scan("Immortal, invisible, God only wise")]) == "01001001001"


def test_no_letter_of_any_typed_word_is_lost():
    random = Random(1)
    for _ in range(500):
        word = "x" + "".join(random.choices("aeiouybcdghlnqrstwé'ßİ日7", k=random.randrange(12)))
        (read,) = scan(word)
        assert "".join(read.parts) == word and all(read.parts) and len(read.parts) == len(read.leans)


def test_rhymes_are_heard_and_not_seen():
    def ending(word):
        return pronounce(word)[0].endings[0]

    assert ending("ador'd") == ending("lord") != ending("word")
    assert ending("glory") == ending("story") and ending("o'er") == ending("shore")
    assert pronounce("way")[0].echo == pronounce("away")[0].echo != pronounce("day")[0].echo
    assert pronounce("round")[0].echo == pronounce("around")[0].echo != pronounce("ground")[0].echo


def test_words_are_parted_and_joined_as_people_type_them():
    assert sung("A -maz -ing Glo - - - ri - a") == "A-maz-ing Glo-ri-a"
    assert sung("love & grace...how sweet!the sound") == "love & grace... how sweet! the sound"


@pytest.mark.parametrize("piece", ["ble", "a'", "!", "\u0301"])
def test_an_endless_word_is_refused(piece):
    with pytest.raises(InputError, match="too long for a word"):
        scan("go" + piece * 9000 + "o")


def test_metres_and_schemes():
    assert parse_metre("C.M.") == parse_metre("8686") == parse_metre("86.86") == (8, 6, 8, 6)
    assert parse_metre("10 10") == (10, 10) and parse_metre("8.7.8.7.D") == (8, 7) * 4
    assert [line.beats for line in metre_lines("7.7")] == ["1010101"] * 2
    assert rhyme_groups("abab", 8) == [[0, 2], [1, 3], [4, 6], [5, 7]]
    assert rhyme_groups("XAXA", 4) == [[1, 3]] and rhyme_groups("", 4) == []
    assert parse_metre("D.C.M.") == parse_metre("8–6–8–6 (D)") == parse_metre("8:6:8:6 d.") == (8, 6) * 4
    assert rhyme_groups("A-B-C-B", 4) == rhyme_groups("-a-a", 4) == [[1, 3]]
    for bad in ("", "8.0", "99.x", "eight"):
        with pytest.raises(InputError, match="not a hymn metre"):
            parse_metre(bad)


def test_a_table_of_the_dictionary_is_sorted_once_and_again_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("CHIMP_STUDIO_HOME", str(tmp_path))
    assert list(lexicon._Table("few", ["ac", "ab"]).beginning("a")) == ["b", "c"]
    assert list(lexicon._Table("few", []).beginning("a")) == ["b", "c"]
    (kept,) = (tmp_path / "dictionary").iterdir()
    kept.write_bytes(kept.read_bytes().replace(b"abac", b"abaz"))
    assert list(lexicon._Table("few", ["ad"]).beginning("a")) == ["d"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("the sea - the sky - the land", "the sea— the sky— the land"),
        ("Ho - ly is the sea - the sky", "Ho-ly is the sea— the sky"),
        ("ev-er on the sea- the sky", "ev-er on the sea— the sky"),
        ("the land - a home", "the land— a home"),
        ("O man - the dust", "O man— the dust"),
        ("Lord - I come", "Lord— I come"),
        ("joy - peace - love", "joy— peace— love"),
        ("wor - thy is the Lamb", "wor-thy is the Lamb"),
        ("Do - na no - bis pa - cem", "Do-na no-bis pa-cem"),
        ("a - ni - mam me - am", "a-ni-mam me-am"),
        ("Ky - ri - e e - lei - son", "Ky-ri-e e-lei-son"),
        ("me - a cul - pa", "me-a cul-pa"),
        ("A - MAZ - ING GRACE", "A-MAZ-ING GRACE"),
    ],
)
def test_a_spaced_hyphen_is_a_dash_between_words_and_a_hyphen_within_one(typed, read):
    assert sung(typed) == read
