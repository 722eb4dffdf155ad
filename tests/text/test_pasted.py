"""Pasted words, as hymnals, song sites, projection programs and LilyPond set them out."""

from pathlib import Path
from random import Random

import pytest

from chimp_studio.text.pasted import read_pasted

SAMPLES = Path(__file__).with_name("pasted")
MORNING = [
    "The morning wakes the sleeping hill",
    "And light is on the sea",
    "The wind is low, the field is still",
    "And all is well with me",
]
EVENING = [
    "The evening folds the weary land",
    "And stars begin to shine",
    "I rest within a steady hand",
    "And quiet peace is mine",
]
ONE, TWO = "\n".join(MORNING), "\n".join(EVENING)

HEADS = [
    "",
    "Morning Song\n\n",
    "Morning song\n\n",
    "MORNING SONG\n",
    "Morning Song\n",
    "Morning song\n\n\n",
    "Morning Song\nJane Doe\n",
    "Morning Song\nby Jane Doe\n\n",
    "Morning Song\n\nJane Doe\n\n",
    "Morning Song\nWords: Jane Doe, 1850\nTune: ST ANNE\n8.6.8.6\n\n",
    "Morning Song\nJane Doe (1801-1880)\n",
    "# Morning Song\n\n",
    "Morning Song\n============\n\n",
    "123 Morning Song\n\n",
    "23. Morning Song\n\n",
    "Hymn 23\nMorning Song\nC.M.\n\n",
    "{title: Morning Song}\n{key: G}\n",
    "Title: Morning Song\nKey: G\nCapo 2\n\n",
    "Morning Song\nWords and music by Jane Doe\n\nIntro: G C D G\n\n",
]
FEET = [
    "",
    "\n\n© 2020 Example Music",
    "\nCopyright 2020 Example Music. All rights reserved.",
    "\n\nCCLI Song # 1\nJane Doe | John Roe\n© 2020 Example\nFor use solely with the terms",
    "\n\nJane Doe\nPublic Domain",
    "\n\n— Jane Doe",
    "\n(c) Example Music",
    "\n\nThis hymn may be freely copied for worship.",
    "\n\nWords: Jane Doe (1801–1880)\nMusic: Traditional",
    "\n\nReprinted with permission under ONE LICENSE #A-123456.",
    "\n\n(c) 1999 Example Music, used\nby kind leave of the author.\n\nMore at www.example.org",
    "\n\nJane Doe, 1850",
    "\nLicence 123456",
    "\nPage 1 of 1",
    "\n(C) Example Music Ltd",
    "\nFrom Hymns Old and New, no. 4",
    "\nBased on Psalm 23",
]
LABELS = [
    "",
    "{}. ",
    "{} ",
    "{}\t",
    "{}\n",
    "{}) ",
    "[V{}]\n",
    "[v{}] ",
    "V{}\n",
    "V{}: ",
    "Verse {}\n",
    "Verse {}\n\n",
    "VERSE {}:\n",
    "[Verse {}: Choir]\n",
    "(Verse {})\n",
    "**Verse {}**\n",
    "Stanza {}\n",
    "---[Verse:{}]---\n",
    '\\set stanza = "{}. "\n',
]


def stanzas(text):
    return read_pasted(text).stanzas


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("words-title-and-licence-sung", [MORNING, EVENING]),
        ("words-verse-tags-counted", [MORNING, EVENING]),
        ("words-chords-counted", [MORNING]),
        ("words-double-hyphen-printed", [["The morn-ing wakes the sleep-ing hill", *MORNING[1:]]]),
        ("number-line", [["Praise him all ye people", "2 or 3 are gathered here"]]),
    ],
)
def test_samples(name, expected):
    assert stanzas((SAMPLES / f"{name}.txt").read_text("utf-8")) == expected


@pytest.mark.parametrize("head", HEADS)
def test_any_heading_with_any_labels_and_small_print(head):
    """Each heading, label and foot meets each of the others, though not in every threesome."""
    for at, label in enumerate(LABELS):
        for foot in [FEET[(at + HEADS.index(head)) % len(FEET)]] if head else FEET:
            for verses in ([MORNING, EVENING], [MORNING]):
                body = "\n\n".join(label.format(n) + "\n".join(lines) for n, lines in enumerate(verses, 1))
                pasted = read_pasted(head + body + foot)
                assert pasted.stanzas == verses, head + body + foot
                assert pasted.title.title() == "Morning Song" * bool(head), head + body + foot


def test_what_is_left_out_is_told():
    chords, rest = read_pasted(f"Morning Song\n\n[G]{ONE}\n\n© 2020 Example").notes
    assert "chords" in chords and "“Morning Song”, “© 2020 Example”" in rest
    assert read_pasted(f"1. {ONE}\n\n2. {TWO}").notes == ()


@pytest.mark.parametrize(
    "line",
    [
        "The [G]morn[D/F#]ing wakes the [Em7]sleeping [Cadd9]hill[N.C.]",
        "[G] The morning [B♭maj7] wakes the sleeping [C#m7b5] hill [G7sus4] [D(add9)]",
        "The [Sol]morning wakes the [re7]sleeping hill",
        "The (G)morning wakes the {Am}sleeping <D7>hill",
        "G       D/F#   Em7  Cadd9\nThe morning wakes the sleeping hill",
        "| G / / / | C  D7sus4 | (x2)\nThe morning wakes the sleeping hill",
        "A\nThe morning wakes the sleeping hill (x2)",
        "[G] [C]\n.Am  F\n The morning wakes the sleeping hill",
        "e|--0--2--|\nThe morning __ wakes the sleeping _ hill",
    ],
)
def test_chords_and_marks_are_not_sung(line):
    assert stanzas("\n".join([line, "G  C", *MORNING[1:]])) == [MORNING]


@pytest.mark.parametrize(
    "label",
    ["[C]", "[C1]", "Chorus", "[Chorus 2]", "REFRAIN:", "(Bridge)", "Pre-Chorus", "Chorus (x2)", "{soc}"],
)
def test_a_refrain_loses_its_label_and_stays_where_it_is(label):
    assert stanzas(f"[V1]\n{ONE}\n\n{label}\n{TWO}\n\nRepeat chorus") == [MORNING, EVENING]
    assert stanzas(f"{ONE}\n{label}\n{TWO}") == [MORNING + EVENING]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("A -- maz -- ing grace", "A-maz-ing grace"),
        ("morn--ing and eve – ning", "morn-ing and eve-ning"),
        ("Hal -- le -- lu -- jah, a -- men", "Hal-le-lu-jah, a-men"),
        ("o'er -- flow ev -- 'ry day % bar 2", "o'er-flow ev-'ry day"),
        ("he lead -- eth me", "he lead-eth me"),
        ("Ky -- ri -- e e -- lei -- son", "Ky-ri-e e-lei-son"),
        ("Glo -- _ _ ri -- a __", "Glo-ri-a"),
        ("was lost -- but now am found", "was lost -- but now am found"),
        ("for me--an end", "for me--an end"),
    ],
)
def test_a_double_hyphen_joins_syllables_and_not_words(typed, read):
    assert stanzas(typed) == [[read]]


@pytest.mark.parametrize(
    "line",
    [
        "2 or 3 are gathered here",
        "10,000 reasons for my heart",
        "1000 tongues shall sing",
        "3 Kings came riding by",
        "40 Days and forty nights",
        "7 times a day I praise",
        "1 Lord, 1 faith, 1 birth",
        "1 little lamb was lost",
        "A babe is born",
        "Am I a soldier of the cross",
        "Chorus of angels, sing",
        "Verse upon verse we raise",
        "Words by which we live",
        "Bridge over waters deep",
        "I. too, will sing",
        "Sing (sing it out) to all",
        "Key of David, come",
        "Holy, Holy, Holy!",
    ],
)
def test_a_line_that_only_looks_like_something_else_is_sung(line):
    for at in range(4):
        verse = [*MORNING[:at], line, *MORNING[at + 1 :]]
        for label in ("", "Verse {}\n"):
            for verses in ([verse], [verse, EVENING], [EVENING, verse]):
                text = "\n\n".join(label.format(n) + "\n".join(lines) for n, lines in enumerate(verses, 1))
                assert stanzas(text) == verses, text


def test_short_verses_and_verses_in_capitals_are_kept():
    for verses in (
        [["Alleluia"], ["Amen"]],
        [["Sing to the Lord", "a song of praise"], MORNING],
        [MORNING, ["Sing to the Lord", "a song of praise"]],
        [[line.upper() for line in MORNING[:2]], [line.upper() for line in EVENING]],
    ):
        assert stanzas("\n\n".join(map("\n".join, verses))) == verses
    assert stanzas(f"1. Alleluia\n\n2. {TWO}") == [["Alleluia"], EVENING]


def test_a_blank_row_after_every_line_parts_no_verses():
    spaced = [verse.replace("\n", "\n\n") for verse in (ONE, TWO)]
    assert stanzas("Morning Song\n\n\n{}\n\n\n{}\n\n\n© 2020\nCCLI 1".format(*spaced)) == [MORNING, EVENING]
    assert stanzas("Verse 1\n\n{}\n\nVerse 2\n\n{}".format(*spaced)) == [MORNING, EVENING]


def test_any_jumble_gives_stanzas_of_words():
    random, pieces = (
        Random(1),
        [*HEADS, *FEET, *LABELS, ONE, "\n", "[", "G", " -- ", "2 ", "é", "'", "_", "ß "],
    )
    for _ in range(500):
        found = stanzas("".join(random.choices(pieces, k=random.randrange(8))).replace("{}", "2"))
        assert all(stanza and all(line.strip() for line in stanza) for stanza in found)


@pytest.mark.parametrize(
    "text",
    [
        "[Verse 1]\nOne\n10 days\n[Verse 2]\nThree\nFour",
        "(1) One\n10 days\n(2) Three\nRefrain: Four",
        "I.\nOne\n10 days\nII.\nThree\n[Chorus]\nFour",
        "Verse 9:\nOne\n10 days\n10 Three\nREFRAIN\nFour",
        "1. One\r\n  10 days\r\n2 Three\nFour\n \n",
        "1One\n10 days\n\n2Three\nFour",
        "One\n10 days\n\n2 Three\nFour",
        "One\n\n10 days\n\n\nThree\n\nFour\n",
        "One\r\r\n10 days\r\r\n\r\r\nThree\r\r\nFour",
    ],
)
def test_verses_are_found_however_they_are_set_out(text):
    assert stanzas(text) == [["One", "10 days"], ["Three", "Four"]]


@pytest.mark.parametrize(
    "text",
    [
        f"The morning wakes\n{ONE}\n\n{TWO}",
        f"Morning Song chords by Jane Doe\n{ONE}\n\n{TWO}",
        f"¹{ONE}\n²{TWO}",
        f"<Verse 1>\n{ONE}\n<Verse 2>\n{TWO}",
        f"I  IV  V7/ii  vi\n{ONE}\n\nii6 V I\n{TWO}",
    ],
)
def test_opening_words_raised_numbers_and_numerals_are_not_sung(text):
    assert read_pasted(text).stanzas == [MORNING, EVENING]
