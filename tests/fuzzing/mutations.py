"""Changes that keep a file's syntax, so that it gets past the parser to the code behind."""

import json
import re
import zlib
from copy import deepcopy
from io import BytesIO
from xml.etree.ElementTree import fromstring, tostring
from zipfile import ZipFile

import mido
import numpy as np

NUMBERS = [
    0,
    1,
    2,
    3,
    4,
    5,
    7,
    8,
    12,
    16,
    32,
    47,
    48,
    64,
    99,
    100,
    127,
    255,
    2000,
    10**6,
    2**31,
    10**19,
    -1,
    -8,
]
ODD = [
    "",
    " ",
    "nan",
    "inf",
    "1e308",
    "1e-300",
    "0.5",
    "²",
    "٣",
    "9" * 5000,
    "<&\"'",
    "\x01",
    "a\nb",
    "H",
    "-",
]
XML = """
<chord/> <grace/> <cue/> <rest/> <staff>2</staff> <voice>3</voice> <tie type="start"/> <offset>1</offset>
<backup><duration>2</duration></backup> <forward><duration>1</duration></forward> <alter>2</alter> <measure/>
<notations><fermata/></notations> <barline><repeat direction="forward"/></barline> <sound segno="a"/>
<barline><ending number="1, 2" type="start"/></barline> <sound dacapo="yes" tempo="60"/> <sound dalsegno="a"/>
<barline><repeat direction="backward" times="3"/></barline> <sound tocoda="a"/> <sound coda="a"/>
<attributes><transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose></attributes>
<attributes><key><fifths>7</fifths></key><time><beats>3+2</beats><beat-type>8</beat-type></time></attributes>
<harmony><root><root-step>B</root-step><root-alter>-1</root-alter></root><kind text="x">other</kind></harmony>
<lyric number="2"><syllabic>begin</syllabic><text>la</text></lyric> <sound fine="yes"/>
<attributes><divisions>5</divisions></attributes>"""
KERN = """
*^ *v *x *+ *- * . **kern **text *M3/8 *MM90 *k[b-] *F#:lyd *>A1 *>B = =:|! =!|: 4r 0c 00C 3%2d 16.ee-- 8BB##
[4c 4c_ 4c] 4r; 4ryy 8qc 4c; *I"Tenor *Ibass la- -la 128g"""
# Parted by spaces, so a tab stands for a space within a word.
ABC = """| || |: :| :: |] [1 [2 |1,3 (3 (5:4:2 z Z4 x & - > << ^^ __ = , ' / /8 3 [CEG] {g} "Am" "^a" H \
!fermata! !segno! !D.S.! !coda! !fine! !D.C.! [K:Eb] [K:none] [M:6/8] [M:none] [L:1/16] [Q:1/4=60] [V:2] \
\\ % * _ ~ ( ) \nV:3\tclef=bass \nw:a-b \nK:C\ttranspose=3 \nK:G\toctave=1 \n%%score\t(1\t2) \nP:AB \nX:2 \
\nU:T=!fermata! \nm:~n=n/n/ \nI:linebreak \n%%abc-charset\tlatin1"""
ROMANTEXT = """m0 m1 m3a m2var1 m1-2 = b1 b2.5 b1.66.5 b9 C: f#: Cb: g-: I V7 viio7/V N6 It6 Fr4/3
Ger6/5 Cad64 V9 iiø6/5 V7[no5] I+ bVII IVd7 V/V/V NC || :|| ?(C: 6/8 cut"""
NOTEWORTHY = """Bar AddStaff Rest Chord Ending Endings:1,2 Style:MasterRepeatClose Style:MasterRepeatOpen
Dur:8th,Triplet=First Dur:Whole,Dotted Dur:16th,Grace Pos:#1^ Pos:-3,-1,1 Pos:99
Signature:Bb,Eb Signature:Common Type:Bass Dynamic Style:ff Tempo:60 Flow Style:DaCapo
Lyric3 Text:"a-b" Text"""
WORDS = """- -- – _ 1. 2 [G] [Chorus] Verse (x2) {soc} © \
\\lyricmode { } ' th' o'er é 主 & ... \t \xad \u0301 a-b- -a"""


def _value(rng):
    return str(rng.choice(NUMBERS if rng.random() < 0.8 else ODD))


def _rearrange(items, rng):
    at = rng.randrange(len(items))
    match rng.randrange(4):
        case 0:
            del items[at : at + rng.choice([1, 1, 3, 1000])]
        case 1:
            items[at:at] = [deepcopy(items[at]) for _ in range(rng.choice([1, 1, 2, 12]))]
        case _:
            items.insert(rng.randrange(len(items)), items.pop(at))


def _text(words, separator):
    def mutate(data, rng):
        lines = data.decode().split("\n")
        at, word, way = rng.randrange(len(lines)), rng.choice(words), rng.randrange(6)
        tokens = lines[at].split(separator) if separator else re.findall(r"\d+|.", lines[at])
        if way == 0:
            _rearrange(lines, rng)
        elif way == 1 and (numbers := list(re.finditer(r"\d+", lines[at]))):
            number = rng.choice(numbers)
            lines[at] = lines[at][: number.start()] + _value(rng) + lines[at][number.end() :]
        elif way == 2:
            lines.insert(at, separator.join([word] * (len(tokens) if separator else 1)))
        else:
            place = rng.randrange(len(tokens))
            tokens[place : place + (bool(separator) or way == 3)] = [word]
            lines[at] = separator.join(tokens)
        return "\n".join(lines).encode()

    return mutate


def _xml(data, rng):
    root = fromstring(data)
    elements, way = list(root.iter()), rng.randrange(4)
    if way == 0:
        parent = rng.choice([element for element in elements if len(element)])
        children = list(parent)
        _rearrange(children, rng)
        parent[:] = children
    elif way == 1:
        parents = [element for element in elements if element.tag in ("measure", "note", "part")]
        parent = rng.choice(parents or elements)
        added = rng.choice(fromstring(f"<a>{XML}</a>")) if parents else deepcopy(rng.choice(elements))
        parent.insert(rng.randint(0, len(parent)), added)
    elif (leaf := rng.choice([e for e in elements if not len(e) or e.attrib])).attrib and way == 2:
        leaf.set(rng.choice(list(leaf.attrib)), _value(rng))
    else:
        leaf.text = _value(rng)
    return tostring(root)


def _archive(data, rng):
    file = BytesIO()
    with ZipFile(BytesIO(data)) as old, ZipFile(file, "w", rng.choice([0, 8, 12, 14])) as new:
        names = old.namelist()
        changed = rng.choice(names)
        for name in names:
            if name != changed or rng.random() < 0.9:
                mutate = _abc if name.endswith(".abc") else _xml
                new.writestr(name, mutate(old.read(name), rng) if name == changed else old.read(name))
    return file.getvalue()


def _packed_noteworthy(data, rng):
    return data[:6] + zlib.compress(_noteworthy(zlib.decompress(data[6:]), rng))


def _json(data, rng):
    document, places = json.loads(data), []

    def walk(parent):
        for key in parent if isinstance(parent, dict) else range(len(parent)):
            places.append((parent, key))
            if isinstance(parent[key], dict | list):
                walk(parent[key])

    walk(document)
    parent, key = rng.choice(places)
    value = parent[key]
    if rng.random() < 0.05:
        parent[key] = rng.choice([None, [], {}, True, "a", 0.5])
    elif isinstance(value, list) and value:
        _rearrange(value, rng)
    elif isinstance(value, str):
        parent[key] = rng.choice([*ODD, "minor", "V7/V", "Cb", "\0"])
    elif isinstance(value, bool):
        parent[key] = not value
    elif isinstance(value, int | float) and rng.random() < 0.5:
        parent[key] += rng.choice([-48, -12, -1, 1, 12, 48])
    else:
        parent[key] = rng.choice(NUMBERS)
    return json.dumps(document, separators=(",", ":")).encode()


def _midi_event(rng):
    small = rng.choice([number for number in NUMBERS if 0 <= number < 128])
    text = rng.choice([*ODD[:7], "la-", "\\la", "@Ta", "Fermata", "A tempo", "\xe9", "\xff\xfe", "Bass"])
    return rng.choice(
        [
            mido.Message("note_on", note=small, channel=rng.choice([0, 1, 9])),
            mido.Message("control_change", control=64, value=small),
            mido.MetaMessage("time_signature", numerator=small, denominator=2 ** rng.randrange(9)),
            mido.MetaMessage("set_tempo", tempo=rng.choice([0, 1, 500_000, 0xFFFFFF])),
            mido.MetaMessage("key_signature", key=rng.choice(["Cb", "A#m", "C"])),
            mido.MetaMessage(rng.choice(["lyrics", "text", "marker"]), text=text),
            mido.MetaMessage("track_name", name=text),
            mido.MetaMessage("sequencer_specific", data=tuple(f"}}verse {_value(rng)}:a".encode())),
        ]
    )


def _midi(data, rng):
    midi, file = mido.MidiFile(file=BytesIO(data), clip=True), BytesIO()
    track, way = rng.choice(midi.tracks), rng.randrange(12)
    if way == 0:
        midi.ticks_per_beat = rng.choice([1, 7, 96, 333, 480, 32767])
    elif way == 1:
        _rearrange(midi.tracks, rng)
    elif way < 5:
        _rearrange(track, rng)
    elif way < 9:
        track.insert(rng.randrange(len(track)), _midi_event(rng))
    else:
        rng.choice(track).time = rng.choice([0, 1, 7, 160, 480, 1920, rng.randrange(999), 10**6, 2**28 - 1])
    midi.save(file=file)
    return file.getvalue()


def _style(data, rng):
    arrays, file = dict(np.load(BytesIO(data))), BytesIO()
    name = rng.choice([rng.choice(list(arrays)), "version", "figures", "cells", "pieces", "pieces"])
    array, way = arrays[name].copy(), rng.randrange(4)
    if name == "pieces" and way:
        array = np.frombuffer(_json(array.tobytes(), rng), np.uint8)
    elif way == 0:
        array = rng.choice(
            [array.ravel(), array.ravel()[:0], array.T, array.astype("U2"), array.astype("f4")]
        )
    elif way == 1:
        array = array[: rng.randrange(len(array))]
    else:
        array.flat[rng.randrange(array.size) :: rng.choice([1, 10**9])] = rng.choice([0, -1, 99, 60_000])
    np.savez_compressed(file, **arrays | {name: array})
    return file.getvalue()


_abc = _text([word.replace("\t", " ") for word in ABC.split(" ")], "")
_noteworthy = _text(NOTEWORTHY.split(), "|")
BY_READER = {
    "musicxml": _xml,
    "mxl": _archive,
    "mid": _midi,
    "krn": _text([*KERN.split(), "4c 4e 2g"], "\t"),
    "abc": _abc,
    "chimp": _json,
    "style": _style,
    "rntxt": _text(ROMANTEXT.split(), " "),
    "nwctxt": _noteworthy,
    "nwc": _packed_noteworthy,
    "capx": _archive,
    "mei": _xml,
    "txt": _text(WORDS.split(" "), " "),
    "zip": _archive,
}
