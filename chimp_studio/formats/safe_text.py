"""The musician's text, made safe to stand on one line of a file, a page or a message."""

import html
import re
from unicodedata import normalize

_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]+")
# Control characters, and whatever else XML or UTF-8 cannot hold.
_FORBIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def legal(text: str) -> str:
    return _FORBIDDEN.sub("", _BREAKS.sub(" ", text))


def tidy(text: str) -> str:
    """Also with single spaces, none at either end, and each accent joined to its letter."""
    return normalize("NFC", " ".join(legal(text).split()))


def escaped(text: str) -> str:
    return html.escape(legal(text))


def unescaped(text: str) -> str:
    """With the letters that entities such as &egrave; stand for. html alone also takes “&not” for one."""
    return re.sub(r"&#?\w{1,12};", lambda found: legal(html.unescape(found[0])), text)
