"""What the language model is told."""

from collections.abc import Sequence

import numpy as np

from chimp_studio.text.controls import LONGEST_SUBJECT
from chimp_studio.text.language.examples import EXAMPLES
from chimp_studio.text.language.network import Tokenizer, Tokens
from chimp_studio.text.stanzas import Request
from chimp_studio.text.verse import Word

_REQUESTS = {
    "modern": "Write rhyming verses in plain, everyday sentences.",
    "traditional": "Write verses for a traditional church hymnal, in plain sentences.",
    "children": "Write simple nursery rhymes for young children.",
}
_SUBJECTS = (
    "the morning", "the evening", "thankfulness", "hope", "peace", "the sea", "the hills", "springtime",
    "friendship", "coming home", "courage", "the night sky", "kindness", "singing together", "a river",
)  # fmt: skip
_SENTENCES = """A fat cat juggles purple plums.
Seven pirates buried their socks under the sand.
My uncle rides a pink ostrich to work.
Hungry goats never eat wooden spoons.
The queen dropped jam on her slippers.
"""
_KEYWORDS = "Subject: a birthday\nKeywords: cake, candles, presents, party\n\nSubject:"
_SLIGHT = 3  # letters in a word, or words in a line, that are too few to show a subject
_IMAGES_NAMED = 2  # they keep a quatrain to its subject, but more would be forced in
_QUATRAIN = 4
_USER, _ANSWER = "<|im_start|>user\n", "<|im_end|>\n<|im_start|>assistant\n"


def subject_of(request: Request, rng: np.random.Generator) -> str:
    """What the musician says it is about; or else the first line, the themes and pins, or a guess."""
    controls, asked = request.controls, request.asked
    kept = [
        line.words if n not in asked or request.close else line.bare.words
        for n, line in enumerate(request.lines)
        if line.complete
    ]
    lines = [
        *(line for verse in request.before for line in verse),
        *kept,
        *(line for verse in request.after for line in verse),
    ]
    pins = [pin.plain for line in request.lines for pin in line.pins if len(pin.plain) > _SLIGHT]
    whole = next((line for line in lines if len(line) > _SLIGHT), None)
    return (
        " ".join(controls.about.split()).rstrip(".")
        or (whole and f'"{_text(whole).rstrip(",;:.")}"')
        or ", ".join((*controls.themes, *pins))[:LONGEST_SUBJECT]
        or str(rng.choice(_SUBJECTS))
    )


def examples(tokenizer: Tokenizer, diction: str) -> list[Tokens]:
    """What every verse's prompt begins with. It never changes, and so is read only once."""
    verses = (
        heading(subject, images) + verse.replace(" / ", "\n") + "\n\n"
        for subject, images, verse in EXAMPLES[diction]
    )
    return [tokenizer.encode(_USER + _REQUESTS[diction] + _ANSWER + "".join(verses), markup=True)]


def heading(subject: str, images: str = "") -> str:
    return (f"Subject: {subject}" if subject else "Next verse") + f" ({images})" * bool(images) + "\n"


def before_line(request: Request, subject: str, number: int, images: Sequence[str] = ()) -> list[str]:
    """What follows the examples: the subject, the quatrain before, and the lines before this one.

    A first verse reads the quatrain after it. The heading names a few of `images` that are yet to be sung.
    """
    lines = request.lines
    starts = [0, *(n + 1 for n in range(number) if ends_quatrain(n, len(lines)))]
    verse = (request.before[-1:] or request.after[:1] or [[]])[0][-_QUATRAIN:]
    if len(starts) > 1:
        verse = [line.words for line in lines[starts[-2] : starts[-1]] if line.complete]
    sung = {word.plain for line in (*verse, *(line.words for line in lines[: starts[-1]])) for word in line}
    named = ", ".join([image for image in images if image not in sung][:_IMAGES_NAMED])
    earlier = heading(subject) + "".join(f"{_text(line)}\n" for line in verse) + "\n"
    own = [line.text + "\n" for line in lines[starts[-1] : number] if line.complete]
    return [earlier, heading("", named), *own] if verse else [heading(subject, named), *own]


def ends_quatrain(number: int, count: int) -> bool:
    """The model expects a full stop and a blank row after every four lines."""
    left = count - 1 - number
    return not left or (left > 1 and number % _QUATRAIN == _QUATRAIN - 1)


def for_sentences(tokenizer: Tokenizer, written: Sequence[Word] = ()) -> list[Tokens]:
    request = "Write funny sentences that are easy to picture."
    parts = [tokenizer.encode(_USER + request + _ANSWER + _SENTENCES, markup=True)]
    return parts + [tokenizer.encode(_text(written) + "\n")] * bool(written)


def for_related_words(tokenizer: Tokenizer, subject: str) -> list[Tokens]:
    """The list begins with the subject itself, so that the next word is another."""
    return [tokenizer.encode(_KEYWORDS), tokenizer.encode(f" {subject}\nKeywords: {subject.split()[-1]},")]


def _text(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)
