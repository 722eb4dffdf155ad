"""Takes the chords, and the marks of song and notation programs, out of a pasted line of words."""

import re

from chimp_studio.text.hyphens import join_double_hyphens

_ROOT = r"[A-H][#b♯♭]?"
_QUALITY = r"(?:maj|Maj|min|dim|aug|sus|add|no|alt|[mMΔ∆°ºø+-]|[#b♯♭/]?\d)"
_CHORD = rf"(?:{_ROOT}(?:{_QUALITY}|\((?:{_QUALITY}|,){{1,8}}\)){{0,8}}(?:/{_ROOT})?\*?|N\.?C\.?|/{_ROOT})"
_TIMES = r"(?:[xX×] ?\d|\d ?[xX×])"
_CHORD_TOKEN = re.compile(rf"[(\[]?{_CHORD}(?:[-–]{_CHORD}){{0,8}}[)\]]?[,.]?")
_NUMERAL = re.compile(r"[#b♯♭]?(?:VI{0,2}|I[IV]?|III|vi{0,2}|i[iv]?|iii)[°ºøo+]?[\d/]*(?:/[IViv]+)?")
_BAR_TOKEN = re.compile(rf"[:/\\%.,–—()\[\]-]+|[(\[]?{_TIMES}[)\]]?")
_BRACKETED_CHORDS = re.compile(
    rf"\[[ |/]*(?:(?>{_CHORD})[ |/-]*)+\]|\[[|/ :-]+\]|\({_CHORD}\)|\{{{_CHORD}\}}|<{_CHORD}>"
    r"|\[[^\s\]]{1,10}\](?=\w)"  # however it is spelled, what is set against a syllable is a chord
)
_TABLATURE = re.compile(r"\s*[A-Ga-g]? ?\|[-\d|hpbx/\\~ ]*--.*")
_REPEAT_MARK = re.compile(
    rf"(?i)\s*(?:[(\[](?:{_TIMES}|repeat[ \dx×]*|twice|bis|refrain|chorus)\.?[)\]]|\s{_TIMES})\s*$"
    r"|\|\|?:|:\|\|?"
)
_LILYPOND = re.compile(
    r"\\set\s+stanza\s*=\s*#?\"([^\"]*)\""
    r"|(?:\b\w+\s*=\s*)?\\lyric(?:mode|s)\s*\{?|\\addlyrics\s*\{?|\\skip\s*\d+\.?"
    r"|(?<!\S)(?:_+|[{}])(?!\S)|(?<!\S)%.*"
)


def is_chord_row(row: str) -> bool:
    tokens = row.replace("|", " ").removeprefix(".").split()
    chords = [token for token in tokens if not _BAR_TOKEN.fullmatch(token)]
    # “I” is a word too, and a lone numeral may be a verse's.
    if len(set(chords)) > 1 and all(map(_NUMERAL.fullmatch, chords)):
        return True
    return bool(_TABLATURE.fullmatch(row) or (chords and all(map(_CHORD_TOKEN.fullmatch, chords))))


def without_chords(row: str) -> str:
    return _BRACKETED_CHORDS.sub("", row)


def without_marks(row: str) -> str:
    """Without repeat signs or LilyPond's commands, and with plain hyphens between syllables."""
    row = " ".join(_LILYPOND.sub(lambda match: match[1] or " ", _REPEAT_MARK.sub(" ", row)).split())
    return join_double_hyphens(row)
