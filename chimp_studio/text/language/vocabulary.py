"""The words that the language model may write: their sounds, their parts of speech and their tokens."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache

import numpy as np

from chimp_studio.engine.arrays import Array
from chimp_studio.text import tagging, word_lists
from chimp_studio.text.controls import PARTS
from chimp_studio.text.language.network import Tokens
from chimp_studio.text.model import scripture
from chimp_studio.text.model.corpus import sound_number
from chimp_studio.text.singing import lexicon
from chimp_studio.text.singing.scansion import stress_weights
from chimp_studio.text.singing.sounds import Sound
from chimp_studio.text.spelling import plain
from chimp_studio.text.stanzas import capitalised, sung_sounds

LONGEST = 5  # syllables
MOST_TOKENS = 5
NO_RHYME = -1
Tags = Mapping[str, float]  # the log of a word's share of English, by part of speech
# Logs of shares of English:
RARE = -15.0  # a word that the tagger never saw
_INFLECTED = -13.5  # a word this common may also take endings
_POSSESSING = -11.0
_CONTRACTION = -9.0
_SCRIPTURE = 2.5  # nats by which the Bible's own words are rarer elsewhere
_NO_WORDS = ("NP0", "UNC", "ZZ0")  # names, fragments and letters
_GRAMMATICAL = -7.0  # a word that is commoner than this says little, whatever its part of speech
_CONTENT = ("noun", "verb", "adjective", "adverb")
_SMOOTHING = 1e-4  # so that no run of tags is impossible
_USUALLY = 0.7  # of a word's uses, for it to count as one part of speech
_SUNG_TWO_WAYS = ("blessed", "beloved")  # any other word has only its usual number of syllables
_ROLES = {"NN": ("NN",), "JJ": ("AJ", "AV"), "VB": ("VVB", "VVI", "VVZ"), "VBD": ("VVD", "VVN")}
_CLITICS = {"m": "VBB", "re": "VBB", "ve": "VHB", "s": "VBZ", "ll": "VM0", "d": "VM0", "t": "XX0"}
_ENDING = re.compile(r"(?<=...)(?:'s|ies|ied|es|s|ed|ing|ly|e|y)$")


@dataclass(frozen=True, eq=False)
class TagChain:
    """A Markov chain of parts of speech. The tag of punctuation also stands before and after each line."""

    names: Array
    steps: Array

    @cached_property
    def pause(self) -> int:
        return self.names.tolist().index("PUN")

    @cached_property
    def shares(self) -> Array:
        """How common each tag is."""
        steps = self.steps / self.steps.sum(axis=1, keepdims=True)
        return np.asarray(np.linalg.matrix_power(steps, 64)[0])

    def row(self, tags: Tags) -> Array:
        return np.array([np.exp(tags.get(name, -np.inf)) for name in self._names], np.float32)

    @cached_property
    def _names(self) -> list[str]:
        return list(self.names.tolist())


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Each array has a row for each entry. A word has an entry for each way to say it."""

    shown: Array  # as it is printed inside a line, with hyphens between its syllables
    words: Array  # plain
    stresses: Array
    endings: Array  # as in `TextCorpus`, or NO_RHYME where a reader could not tell the sound
    echo: Array
    stem: Array  # a number that the forms of one word share
    tags: Array  # its share of English in each part of speech
    other_tags: Array  # those of the word's other pronunciations, as a share of all its uses
    tokens: Array  # [entry, opens a line, token], padded with -1

    @cached_property
    def syllables(self) -> Array:
        return np.char.str_len(self.stresses)

    @cached_property
    def shares(self) -> Array:
        return self.tags.sum(axis=1)

    @cached_property
    def first_tokens(self) -> Array:
        """[opens a line, entry]"""
        return np.ascontiguousarray(self.tokens[:, :, 0].T, np.intp)

    @cached_property
    def shapes(self) -> tuple[list[tuple[float, ...]], Array]:
        """The distinct ways in which syllables lean, and the number of each entry's."""
        found: dict[tuple[float, ...], int] = {}
        pairs = zip(self.words.tolist(), self.stresses.tolist(), strict=True)
        numbers = np.array([found.setdefault(stress_weights(*pair), len(found)) for pair in pairs])
        return list(found), numbers

    def among(self, words: Iterable[str]) -> Array:
        """Which entries spell one of these words, or its possessive."""
        found = np.zeros(len(self.words), bool)
        found[[at for word in map(plain, words) for end in ("", "'s") for at in self.find(word + end)]] = True
        return found

    def find(self, word: str) -> list[int]:
        return self._entries.get(word, [])

    def parts(self, entry: int) -> tuple[str, ...]:
        return tuple(str(self.shown[entry]).split("-"))

    def spelling(self, entry: int, opens: bool) -> Tokens:
        return tuple(token for token in self.tokens[entry, int(opens)].tolist() if token >= 0)

    def in_parts(self, chain: TagChain, parts: Iterable[str]) -> Array:
        """Which entries are usually one of these parts of speech."""
        return self.tagged(chain, tuple(tag for part in parts for tag in PARTS[part]))

    def tagged(self, chain: TagChain, beginnings: tuple[str, ...]) -> Array:
        """Which entries usually have a tag that begins in one of these ways."""
        wanted = np.array([name.startswith(beginnings) for name in chain.names.tolist()])
        return np.asarray(self.tags @ wanted.astype(np.float32) >= _USUALLY * self.shares)

    def content(self, chain: TagChain) -> Array:
        """Which entries carry meaning, and are not mere grammar."""
        return self.in_parts(chain, _CONTENT) & (self.shares < np.exp(_GRAMMATICAL))

    def joined(self, other: "Vocabulary") -> "Vocabulary":
        names = (field.name for field in fields(self))
        return Vocabulary(*(np.concatenate((getattr(self, name), getattr(other, name))) for name in names))

    @cached_property
    def _entries(self) -> dict[str, list[int]]:
        entries: dict[str, list[int]] = {}
        for entry, word in enumerate(self.words.tolist()):
            entries.setdefault(word, []).append(entry)
        return entries


def build_chain() -> TagChain:
    names, steps = tagging.tag_chain()
    return TagChain(np.array(names), steps + _SMOOTHING)


@lru_cache(maxsize=5000)
def stem_of(word: str) -> int:
    return sound_number(re.sub(r"(.)\1$", r"\1", _ENDING.sub("", _ENDING.sub("", word), count=1)))


def english_words(whole_tokens: Iterable[str]) -> dict[str, Tags]:
    """Each word as it is printed, with its tags. `whole_tokens` are those that the model knows best."""

    def listed(words: Iterable[str], shortest: int) -> dict[str, Tags]:
        spelled = (word for word in words if len(word) >= shortest and word.isalpha() and word.isascii())
        tagged = ((word, tagging.tags_of(word)) for word in spelled if lexicon.entries(word))
        return {word: _floored(tags) for word, tags in tagged if tags and next(iter(tags)) not in _NO_WORDS}

    known = tagging.known_words()
    words = listed(known, 3)
    common = {word: tags for word, tags in words.items() if max(tags.values()) > _INFLECTED}
    words |= listed({*whole_tokens, *_inflections(common), *_compounds(common)}.difference(known), 4)
    for word, tags in common.items():
        if tags.get("NN1", RARE) > _POSSESSING and not word.endswith("s"):
            words[f"{word}'s"] = {"POS": tags["NN1"] - _SCRIPTURE}
    corpus = scripture.corpus()
    old: dict[str, dict[str, float]] = {}
    shares = np.log(corpus.counts / corpus.counts.sum()) - _SCRIPTURE
    for word, tag, share in zip(corpus.shown[corpus.word].tolist(), corpus.tag.tolist(), shares, strict=True):
        if word.islower() and len(word) > 2 and "'" not in word and tag not in _NO_WORDS:
            tags, name = old.setdefault(word, {}), tag.replace(tagging.THOU_VERB, "VVB")
            tags[name] = np.logaddexp(tags.get(name, -np.inf), max(share, RARE))
    words = old | words | {word: old[word] for word in word_lists.ARCHAIC & old.keys()}
    for shown in sorted(word_lists.EXTRA):
        word = plain(shown)
        stem, _, clitic = word.partition("'")
        if clitic == "s" and stem in ("god", "lord", "christ"):
            tags = {"POS": _CONTRACTION}
        elif clitic in _CLITICS:
            tags = {_CLITICS[clitic]: _CONTRACTION}
        else:
            tags = dict(words.get(word) or _floored(tagging.tags_of(word) or {"NN1": RARE}))
        words.pop(word, None)
        words[shown] = {"ITJ": _CONTRACTION} if word == "o" else tags
    return words


def build_vocabulary(
    words: Mapping[str, Tags], chain: TagChain, encode: Callable[[str], Tokens]
) -> Vocabulary:
    """Those of the words whose syllables are certain. With none, its arrays are empty."""
    rows = []
    for shown in sorted(words):
        word, tags = plain(shown), chain.row(words[shown])
        spellings = [encode(" " + shown), encode(capitalised(shown))]
        if max(map(len, spellings)) > MOST_TOKENS or not tags.any():
            continue
        tokens = [[*spelling, *[-1] * (MOST_TOKENS - len(spelling))] for spelling in spellings]
        for sound, own, rhymes in _readings(word, tags, chain):
            parts = sound.divide(shown)
            if _is_sure(word, sound) and len(parts) == len(sound.stresses) <= LONGEST:
                endings = [sound_number(ending) if rhymes else NO_RHYME for ending in sound.endings]
                others = ((tags - own) / tags.sum()).astype(np.float16)
                sounded = sound.stresses, endings, sound_number(sound.echo)
                rows.append(("-".join(parts), word, *sounded, stem_of(word), own, others, tokens))
    return Vocabulary(*(np.array([row[at] for row in rows]) for at in range(len(fields(Vocabulary)))))


def readings_as(sounds: Sequence[Sound], tag: str) -> list[Sound]:
    """Those of a word's sounds that a part of speech calls for, or else the usual one."""
    return [sound for sound in sounds if tag.startswith(_ROLES.get(sound.role, ()))] or [sounds[0]]


def _readings(word: str, tags: Array, chain: TagChain) -> Iterator[tuple[Sound, Array, bool]]:
    """Each way to say a word, its share of the word's tags, and whether those tags settle its rhyme."""
    sounds = sung_sounds(word)
    if word not in _SUNG_TWO_WAYS:
        sounds = [sound for sound in sounds if len(sound.stresses) == len(sounds[0].stresses)]
    if len(sounds) == 1:
        yield sounds[0], tags, True
        return
    rivals = [readings_as(sounds, name) for name in chain.names.tolist()]
    kinds = [(each[0].phones, len({sound.endings[0] for sound in each}) == 1) for each in rivals]
    shares = {kind: tags * np.array([each == kind for each in kinds]) for kind in kinds}
    verbs = chain.names.astype("U2") == "VV"
    # Only its tense tells how to say “read”, and parts of speech are a poor guide to that.
    by_tense = len({phones for (phones, _), own in shares.items() if own[verbs].any()}) > 1
    for kind, own in shares.items():
        if own.any():
            sound = rivals[kinds.index(kind)][0]
            differs = len({each.endings[0] for each in sounds}) > 1
            yield sound, own, kind[1] and not (by_tense and differs)


def _is_sure(word: str, sound: Sound) -> bool:
    """Readers differ over the syllables of “fireworks” and “desiring”, as they do over “fire”."""
    return sound.sure and not ("ir" in word and "aɪ ɚ" in " ".join(sound.phones))


def _floored(tags: Tags) -> Tags:
    """The tagger's guesses at a word that it never saw are far too small, though fair to each other."""
    lift = max(0, RARE - max(tags.values()))
    return {name: chance + lift for name, chance in tags.items() if name not in _NO_WORDS[1:]}


def _inflections(words: Mapping[str, Tags]) -> Iterator[str]:
    for word, tags in words.items():
        endings = ["s", "es"] * ("NN1" in tags) + ["s", "es", "ed", "ing"] * ("VVI" in tags or "VVB" in tags)
        for ending in endings:
            stems = word, word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word)
            yield from (stem + ending for stem in (stems[:1] if ending == "s" else stems))


def _compounds(words: Mapping[str, Tags]) -> Iterator[str]:
    """Such as “snowfall”."""
    for head in (word for word in words if 3 <= len(word) <= 5):
        yield from (head + tail for tail in lexicon.completions(head) if len(tail) > 3 and tail in words)
