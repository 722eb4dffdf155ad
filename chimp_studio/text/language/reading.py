"""Keeps what the language model has read of a stanza's versions, so that it reads each line only once."""

from collections.abc import Sequence

from chimp_studio.text.language.network import Context, Tokens, Transformer


class StanzaReader:
    """Texts follow one prompt, and share one tree."""

    def __init__(self, network: Transformer, prompt: Sequence[Tokens]) -> None:
        self._encode = network.tokenizer.encode
        self.tree, start = network.start(prompt)
        self._known = {"": start}

    def remember(self, text: str, context: Context) -> None:
        self._known[text] = context

    def read(self, texts: Sequence[str]) -> list[Context]:
        """The context after each text. What none of them begins with is forgotten."""
        self._known = {
            known: context
            for known, context in self._known.items()
            if any(_begins(text, known) for text in texts)
        }
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        heads = [max((known for known in self._known if _begins(text, known)), key=len) for text in new]
        rests = [
            (self._known[head], self._encode(text[len(head) :]))
            for text, head in zip(new, heads, strict=True)
        ]
        for text, (context, _) in zip(new, self.tree.extend(rests, scored=False), strict=True):
            self._known[text] = context
        return [self._known[text] for text in texts]


def _begins(text: str, head: str) -> bool:
    """Whether a text begins with another, and does not lengthen that one's last word."""
    return text.startswith(head) and not (head[-1:].isalnum() and text[len(head) :][:1].isalnum())
