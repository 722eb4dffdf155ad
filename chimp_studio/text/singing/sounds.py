"""How words sound: their stresses and rhymes, from a dictionary, by derivation, or else by analogy."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from chimp_studio.text.singing import lexicon
from chimp_studio.text.singing.syllables import count_vowels, hyphenate

Phones = tuple[str, ...]
LEVELS = 3  # of `Sound.endings`
_STRESSES = {"ˈ": "1", "ˌ": "2"}
_VOWEL_LETTERS = frozenset("aeiouæɑɔəɚɛɪʊʌ")
_SHORT = frozenset("æɛɪɑʌʊɚ")
_HISSES = frozenset({"s", "z", "ʃ", "ʒ", "t͡ʃ", "d͡ʒ"})
_VOICELESS = frozenset({"p", "t", "k", "f", "θ", "s", "ʃ", "t͡ʃ"})

_ONSET = re.compile(r"(?:s )?[ptk] [ɹlw]|[bdɡfθ] ɹ|[bɡf] l|s [ptkmnlw]")  # clusters that can open a syllable

_ENDINGS = {
    "eth": "ə θ",
    "est": "ə s t",
    "'st": "s t",
    "st": "s t",
    "ing": "ɪ ŋ",
    "er": "ɚ",
    "ly": "l i",
    "ness": "n ə s",
    "less": "l ə s",
    "ful": "f ə l",
    "ment": "m ə n t",
}
_BEGINNINGS = {"un": "ə n", "o'er": "ɔ ɹ", "be": "b ɪ", "dis": "d ɪ s", "re": "ɹ i"}
_AMERICAN = (
    ("our", "or"),
    (r"([bt])re(s?)$", r"\1er\2"),
    (r"is(e|ing)", r"iz\1"),
    ("ence", "ense"),
    (r"l(ness|ful|ment|$)", r"ll\1"),
    ("ll", "l"),
    ("ae", "e"),
)


class Sound(NamedTuple):
    """One way to say a word. `role` is the Penn tag that calls for it, where that matters.

    It is `sure` when any reader would give the spelling this many syllables.
    """

    phones: Phones
    role: str = ""
    sure: bool = True

    @property
    def stresses(self) -> str:
        """A digit for each syllable: 1 for the main stress, 2 for a lesser one, 0 for none."""
        return "".join(_STRESSES.get(phone[0], "0") for phone in self.phones if _is_vowel(phone))

    @property
    def endings(self) -> tuple[str, str, str]:
        """What a rhyme must share, from perfect to faint.

        That is all from the last stressed vowel, or all from the last vowel, or that vowel alone.
        """
        bare = [phone.lstrip("ˈˌ") for phone in self.phones]
        last = max(at for at, phone in enumerate(self.phones) if _is_vowel(phone))
        return " ".join(bare[self._last_stress :]), " ".join(bare[last:]), bare[last]

    @property
    def echo(self) -> str:
        """The rhyme with its consonants: “way” and “away” share it, and so do not rhyme as “day” would."""
        at = self._last_stress
        start = at - 1 if any(map(_is_vowel, self.phones[:at])) else 0
        while (
            start
            and not _is_vowel(self.phones[start - 1])
            and _ONSET.fullmatch(" ".join(self.phones[start - 1 : at]))
        ):
            start -= 1  # “asleep” echoes “sleep”, and not “leap”
        echo = " ".join(self.phones[start:]).replace("ˌ", "ˈ")
        echo = re.sub("^ɚ (?=ˈ)", "ɹ ", echo)  # “around” echoes “round”; its r is spelled with the vowel
        # “New” echoes “anew”, whether or not the dictionary gives both a y sound.
        return re.sub("(?<=^[ntd] )j ", "", echo)

    def divide(self, spelling: str) -> tuple[str, ...]:
        """Cut a spelling of this sound into its syllables."""
        vowels = filter(_is_vowel, self.phones)
        return hyphenate(spelling, [vowel[0] in _STRESSES and vowel[1:] in _SHORT for vowel in vowels])

    @property
    def opens_with_vowel(self) -> bool:
        return _is_vowel(self.phones[0])

    @property
    def _last_stress(self) -> int:
        vowels = [at for at, phone in enumerate(self.phones) if _is_vowel(phone)]
        return max((at for at in vowels if self.phones[at][0] in _STRESSES), default=vowels[-1])


@lru_cache(maxsize=5000)
def pronounce(word: str) -> tuple[Sound, ...]:
    """The ways to sing a word spelled as `spelling.plain` spells it, the usual one first."""
    return tuple(_as_sung(word, sound) for sound in _look_up(word) or (_guess(word),))


def variants(word: str) -> tuple[Sound, ...]:
    """One sound for each count of syllables that a poet may give a word: heaven and heav'n, and so on."""
    sounds = list(pronounce(word))
    usual = sounds[0].phones
    sounds.append(Sound(_elide(usual), sure=False))
    if re.search(r"(ire|our|yre)[sd]?$", word):
        sounds += _look_up(word)
    if re.search(r"[^aeiou]ed$", word) and not _is_vowel(usual[-2:][0]):
        sounds.append(Sound((*usual[:-1], "ɪ", "d"), sure=False))
    by_count: dict[int, Sound] = {}
    for sound in sounds:
        by_count.setdefault(len(sound.stresses), sound)
    return tuple(by_count.values())


def is_known(word: str, compounds: bool = True) -> bool:
    """Whether a word's sound comes from the dictionary, where `pronounce` would otherwise guess at it."""
    return bool(_look_up(word) or (compounds and _compound(word)))


def rhymes_with(sound: Sound) -> list[str]:
    """The dictionary's words that can be said in only one way, and rhyme perfectly with a sound."""
    ending = sound.endings[0]
    return [
        word
        for word in lexicon.ending_in(ending)
        if word.isalpha() and pronounce(word)[0].endings[0] == ending
    ]


@cache
def _is_vowel(phone: str) -> bool:
    return phone.lstrip("ˈˌ")[0] in _VOWEL_LETTERS


def _listed(word: str) -> tuple[Sound, ...]:
    sounds = (Sound(tuple(phones.split()), role) for phones, role in lexicon.entries(word))
    return tuple(sound for sound in sounds if sound.stresses)


def _look_up(word: str, depth: int = 2) -> tuple[Sound, ...]:
    if (sounds := _listed(word)) or not depth:
        return sounds
    return next(((Sound(phones),) for phones in _derivations(word, depth - 1)), ())


def _derivations(word: str, depth: int) -> Iterator[Phones]:
    """Sounds built on those of related words, the most trustworthy first."""

    def said(relative: str, role: str = "") -> list[Phones]:
        sounds = _look_up(relative, depth) if len(relative) > 1 else ()
        return [sound.phones for sound in sorted(sounds, key=lambda sound: sound.role != role)[:1]]

    def stems(ending: str, role: str = "") -> Iterator[Phones]:
        if word.endswith(ending):
            stem = word.removesuffix(ending)
            spellings = [stem, re.sub(r"(.)\1$", r"\1", stem), re.sub("i$", "y", stem), stem + "e"]
            if ending[0] in "ei'" and re.search(r"(?<![aeiou])[aeiouy][^aeiouwxy]$|[cgsvzu]$|th$", stem):
                spellings.insert(0, stem + "e")  # hopeth is from hope, and not from hop
            if stem.endswith("i"):
                spellings.insert(0, stem[:-1] + "y")
            for spelling in sorted(spellings, key=lambda spelling: not lexicon.entries(spelling)):
                yield from said(spelling, role)

    for pattern, american in _AMERICAN:
        if (respelled := re.sub(pattern, american, word)) != word and len(word) > 4:
            yield from (sound.phones for sound in _listed(respelled)[:1])
    for ending in ("'s", "s", "es"):
        for stem in stems(ending):
            yield stem + (("ɪ", "z") if stem[-1] in _HISSES else ("s",) if stem[-1] in _VOICELESS else ("z",))
    for ending in ("'d", "ed"):
        for stem in stems(ending, "VB"):
            yield stem + (
                ("ɪ", "d") if stem[-1] in ("t", "d") else ("t",) if stem[-1] in _VOICELESS else ("d",)
            )
    if "'" in word[1:-1] and not word.endswith("'st"):
        for vowel in "eoiau":
            yield from map(_elide, said(word.replace("'", vowel, 1)))
    for ending, phones in _ENDINGS.items():
        yield from (stem + tuple(phones.split()) for stem in stems(ending, "VB"))
    for beginning, phones in _BEGINNINGS.items():
        if word.startswith(beginning) and len(word) > len(beginning) + 3:
            yield from (tuple(phones.split()) + rest for rest in said(word.removeprefix(beginning)))
    yield from said(word.strip("'")) if word.strip("'") != word else ()


def _elide(phones: Phones) -> Phones:
    """Drop the weak vowel that verse drops, if there is one: heav'n, pow'r, glor'ous, wand'ring."""
    vowels = [at for at, phone in enumerate(phones) if _is_vowel(phone)]
    for at in vowels[1:]:
        phone, before, after = phones[at], phones[at - 1], phones[at + 1 : at + 2]
        more = at != vowels[-1]
        if phone in ("i", "u") and at + 1 in vowels and phones[at + 1][0] not in _STRESSES:
            return (*phones[:at], "j" if phone == "i" else "w", *phones[at + 1 :])
        if phone == "ɚ" and (at - 1 in vowels or at + 1 in vowels):
            return (*phones[:at], "ɹ", *phones[at + 1 :])
        if phone in ("ə", "ɪ") and after in (("n",), ("l",), ("ɹ",)) and (more or before in ("v", "z")):
            return phones[:at] + phones[at + 1 :]
    return phones


def _as_sung(word: str, sound: Sound) -> Sound:
    """The dictionary gives “fire” and “hour” two syllables, where a choir gives them one."""
    if re.search(r"(ir|our|yr)(e|es|ed|'d|s|selves|ly|eless|elessly)?$", word):
        joined = re.sub(r"(aɪ|aʊ) ɚ", r"\1 ɹ", " ".join(sound.phones))
        if (phones := tuple(joined.split())) != sound.phones:
            return Sound(phones, sound.role, sure=bool(re.fullmatch("(our|hour|fire)s?|ourselves", word)))
    return sound


def _compound(word: str) -> Sound | None:
    """Two known words run together."""
    for cut in range(len(word) - 4, 3, -1):
        if (head := _listed(word[:cut])) and (tail := _listed(word[cut:])):
            lesser = tuple(phone.replace("ˈ", "ˌ") for phone in tail[0].phones)
            return Sound(head[0].phones + lesser, sure=False)
    return None


def _guess(word: str) -> Sound:
    """A compound; or else the ending of the known word that ends most like this one."""
    if compound := _compound(word):
        return compound
    phones = next(iter(_listed(lexicon.ends_most_like(word))), Sound(("ˈʌ",))).phones
    count = count_vowels(word)
    vowels = [at for at, phone in enumerate(phones) if _is_vowel(phone)][-count:]
    onset = () if word[:1] in _VOWEL_LETTERS else ("h",)
    guessed = [*onset, *("ə",) * (count - len(vowels)), *phones[vowels[0] :]]
    if not any(phone[0] == "ˈ" for phone in guessed):
        stressed = [at for at, phone in enumerate(guessed) if _is_vowel(phone)][-3:][0]
        guessed[stressed] = "ˈ" + guessed[stressed].lstrip("ˌ")
    return Sound(tuple(guessed), sure=False)
