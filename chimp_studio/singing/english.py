"""English as a choir sings it, from the American pronouncing dictionary."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from chimp_studio.singing.phones import Text, syllabify
from chimp_studio.text.singing import sounds

_BRITISH = {
    "æ": "a",
    "ɑ": "ɒ",
    "ɔ": "ɔː",
    "i": "iː",
    "u": "uː",
    "oʊ": "əʊ",
    "ɚ": "ɜː",
    "t͡ʃ": "tʃ",
    "d͡ʒ": "dʒ",
}
# Words that the dictionary gives as they are mumbled, or with a vowel that only Americans use.
_SUNG = {
    "a": "ʌ",
    "an": "a n",
    "can": "k a n",
    "than": "ð a n",
    "the": "ð ʌ",
    "to": "t uː",
    "of": "ɒ v",
    "for": "f ɔː ɹ",
    "from": "f ɹ ɒ m",
    "was": "w ɒ z",
    "what": "w ˈɒ t",
    "on": "ɒ n",
    "your": "j ɔː ɹ",
    "amen": "ˈɑː m ˈɛ n",
    "ah": "ˈɑː",
    "israel": "ˈɪ z ɹ eɪ ɛ l",
    "dew": "d j ˈuː",
    "alleluia": "ˌa l ɛ l ˈuː j ɑː",
    "hallelujah": "h ˌa l ɛ l ˈuː j ɑː",
    "hosanna": "h əʊ z ˈa n ɑː",
}
# Words of hymns that it lacks, and that are not sung as they are spelled.
_SUNG |= {
    "alway": "ˈɔː l w eɪ",
    "beauteous": "b j ˈuː t j ʌ s",
    "bounteous": "b ˈaʊ n t j ʌ s",
    "cherubim": "tʃ ˈɛ ɹ ʊ b ɪ m",
    "clime": "k l ˈaɪ m",
    "drear": "d ɹ ˈɪ ɹ",
    "enthroned": "ɛ n θ ɹ ˈəʊ n d",
    "forbear": "f ɔː ɹ b ˈɛ ɹ",
    "fount": "f ˈaʊ n t",
    "gethsemane": "ɡ ɛ θ s ˈɛ m ʌ n iː",
    "hosannas": "h əʊ z ˈa n ɑː z",
    "jesu": "dʒ ˈiː z uː",
    "mown": "m ˈəʊ n",
    "nought": "n ˈɔː t",
    "penitence": "p ˈɛ n ɪ t ɛ n s",
    "plenteous": "p l ˈɛ n t j ʌ s",
    "scepter": "s ˈɛ p t ɜː ɹ",
    "seraph": "s ˈɛ ɹ ʌ f",
    "seraphs": "s ˈɛ ɹ ʌ f s",
    "sion": "z ˈaɪ ɒ n",
    "supplication": "s ˌʌ p l ɪ k ˈeɪ ʃ ʌ n",
    "thro": "θ ɹ ˈuː",
}
_THE = syllabify(_SUNG["the"].split())[0]
# A schwa that is held is heard as "er", so singers give it the vowel of its spelling.
_FULL_VOWELS = {"e": "ɪ", "i": "ɪ", "y": "ɪ"}
_LONG_A = re.compile("father|alm|ah|aa|a$")
_SHORT_O = re.compile("(?<!o)o(ng|ss|st|ft|ff|g|n|th|ll)|wa[nst]")


def is_known(word: str) -> bool:
    return word in _SUNG or sounds.is_known(_without_article(word))


def pronounce(parts: Sequence[str]) -> Text:
    """A known word in plain spelling, with as nearly one syllable for each written part as it can have."""
    whole = "".join(parts)
    if whole in _SUNG:
        text = syllabify(_SUNG[whole].split())
        if len(parts) in (1, len(text)) or not sounds.is_known(whole):
            return text
    word = _without_article(whole)
    sound = min(sounds.variants(word), key=lambda sound: abs(len(sound.stresses) - len(parts)))
    text = syllabify(["ð"] * (word != whole) + _british(word, sound.phones))
    spellings = parts if len(parts) == len(text) else [""] * len(text)
    return tuple(
        syllable._replace(vowel=_full_vowel(spelling)) if syllable.vowel == "ə" else syllable
        for syllable, spelling in zip(text, spellings, strict=True)
    )


def link(text: Text) -> Text:
    """Before a vowel, "the" is sung as "thee"."""
    return tuple(
        syllable._replace(vowel="iː") if syllable == _THE and following and not following.onset else syllable
        for syllable, following in zip_longest(text, text[1:])
    )


def _without_article(word: str) -> str:
    return word.removeprefix("th'") or word


def _full_vowel(spelling: str) -> str:
    letter = re.search("[aeiouy](?![aou])", spelling)
    return _FULL_VOWELS.get(letter[0], "ʌ") if letter and not spelling.endswith("le") else "ʌ"


def _british(word: str, phones: Sequence[str]) -> list[str]:
    british = []
    for phone, following in zip(phones, [*phones[1:], ""], strict=True):
        bare = phone.lstrip("ˈˌ")
        sung = _BRITISH.get(bare, bare)
        if bare == "ɑ" and ((following == "ɹ" and "orr" not in word) or _LONG_A.search(word)):
            sung = "ɑː"
        elif bare == "ɔ" and following != "ɹ" and _SHORT_O.search(word):
            sung = "ɒ"
        british.append(phone.removesuffix(bare) + sung)
        if bare == "ɚ":
            british.append("ɹ")
    return british
