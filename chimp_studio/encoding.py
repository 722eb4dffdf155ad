"""Turns the bytes of a file into text."""

import re
from itertools import islice

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# The code pages that are recognised, and offered to choose from. Any other can be asked for by name.
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp949": "Korean",
}
_WESTERN = "cp1252"
# Another code page must be this many times as likely: most files are Western, and one word says little.
_WESTERN_ODDS = 2
# A word with a byte outside ASCII, unless it is as short as “à” or “èd”. In Chinese and Japanese the later
# bytes of a letter may be any from “@” up, or digits.
_TELLING_WORD = re.compile(
    rb"(?<![0-9@-\xff])(?=[0-9@-\xff]{3}|[\x80-\xff]{2})[0-9@-\x7f]*+[\x80-\xff][0-9@-\xff]*"
)
_MOST_WORDS = 5000


def encoding_of(data: bytes) -> str | None:
    """One of UNICODE or CODE_PAGES, or None for what is not text."""
    from chardet import detect_all

    guesses = detect_all(
        _telling_part(data),
        ignore_threshold=True,
        compat_names=False,
        include_encodings=(*UNICODE, *CODE_PAGES),
        empty_input_encoding=_WESTERN if data else "utf-8",
    )
    odds = {guess["encoding"]: guess["confidence"] for guess in guesses}
    return max(odds, key=lambda name: odds[name] * (_WESTERN_ODDS if name == _WESTERN else 1))


def _telling_part(data: bytes) -> bytes:
    """The words outside ASCII, which the notes, markup or English round them would outweigh."""
    if data.isascii() or b"\0" in data:  # UTF-16 has zeros, and so has what is not text
        return data
    words = dict.fromkeys(word[0] for word in islice(_TELLING_WORD.finditer(data), _MOST_WORDS))
    return b"".join(word + b" " for word in words)


def decode(data: bytes) -> str:
    """Nothing if it is not text."""
    encoding = encoding_of(data)
    return data.decode(encoding, "replace") if encoding else ""


def count_lines(text: str) -> int:
    """At least as many as `splitlines` would make, without making them."""
    return sum(map(text.count, "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")) - text.count("\r\n") + 1


def code_page_name(codec: str) -> str:
    name = codec.replace("cp125", "Windows-125") if codec.startswith("cp125") else codec.upper()
    return f"{name} ({CODE_PAGES[codec]})" if codec in CODE_PAGES else name
