"""A corpus with all that is built from it, made once and then kept in the user's data folder."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import numpy as np

from chimp_studio.engine.copies import CopyIndex
from chimp_studio.errors import InputError
from chimp_studio.files import user_folder, write_atomically
from chimp_studio.text import books
from chimp_studio.text.controls import WordControls
from chimp_studio.text.model import caches, diction, grammar, packing, scripture
from chimp_studio.text.model.chance import ChanceModel
from chimp_studio.text.model.corpus import Array, TextCorpus, joined
from chimp_studio.text.model.critic import Critic, build_critic
from chimp_studio.text.model.graph import Graph, build_graph
from chimp_studio.text.model.reading import build_corpus

Progress = Callable[[float], None]
_FORMAT = 13  # raise this whenever a build would come out differently
_KEPT = 4  # caches
_SCRIPTURE_BESIDE_BOOKS = 0.15  # whoever adds books wants to hear them
_open: dict[str, "Library"] = {}
_COMMON_COUNT, _COMMON_POWER = 100, -0.3  # how a content word's weight falls with its count


class Library:
    def __init__(self, corpus: TextCorpus, critic: Critic, graph: Graph) -> None:
        self.corpus, self.critic = corpus, critic
        self._graphs = {(2, False): graph}

    def graph(self, order: int, hidden: bool) -> Graph:
        if (order, hidden) not in self._graphs:
            self._graphs[order, hidden] = build_graph(self.corpus, order, hidden)
        return self._graphs[order, hidden]

    @cached_property
    def copies(self) -> CopyIndex:
        """Over word numbers, with a sequence for each book, so that a copy may run over a line's end."""
        return CopyIndex(np.split(self.corpus.word[self.corpus.text], self.book_starts[1:]))

    @cached_property
    def chance(self) -> ChanceModel:
        return ChanceModel(self.corpus.word[self.corpus.text])

    @cached_property
    def book_starts(self) -> Array:
        return self.corpus.starts[np.unique(self.corpus.book, return_index=True)[1]]

    @cached_property
    def allowed(self) -> Array:
        return diction.allowed_tokens(self.corpus)

    @cached_property
    def penalties(self) -> Array:
        return diction.penalties(self.corpus)

    @cached_property
    def word_weights(self) -> Array:
        """The studio model's weight for each token. The commonest words give way a little, for variety."""
        return np.exp(-self.penalties) * (1 + self.corpus.counts / _COMMON_COUNT) ** (
            _COMMON_POWER * self.corpus.content
        )

    @cached_property
    def line_end_penalties(self) -> Array:
        return diction.line_end_penalties(self.corpus)

    @cached_property
    def content(self) -> Array:
        """For each token, and then for no token, whether it is a noun, an adjective or a full verb."""
        return np.append(self.corpus.content, False)

    @cached_property
    def letters(self) -> Array:
        return grammar.letters(self.corpus)


def open_library(controls: WordControls, progress: Progress = lambda share: None) -> Library:
    """`progress` hears the share done, and only if there are books to be read."""
    files = books.find_files(controls.books)
    if not files and not controls.scripture:
        raise InputError("There are no books to take words from; add one, or use the built-in Psalms.")
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    name = blake2b(ascii((_FORMAT, controls.scripture, stamps)).encode(), digest_size=12).hexdigest()
    if name not in _open:
        _open.clear()
        caches.clear_caches()
        _open[name] = Library(*(_load(name) or _build(name, files, controls.scripture, progress)))
    return _open[name]


def _load(name: str) -> list | None:
    """None if the cache is missing or damaged."""
    try:
        path = user_folder("corpora") / f"{name}.npz"
        parts = packing.unpack(path, TextCorpus, Critic, Graph)
    except Exception:  # damage can take any form, and the cure is always the same
        return None
    with suppress(OSError):
        path.touch()
    return parts


def _build(name: str, files: list[Path], built_in: bool, progress: Progress) -> list:
    corpus = _read(files, built_in, progress) if files else scripture.corpus()
    parts = [corpus, build_critic(corpus), build_graph(corpus, 2, False)]
    with suppress(OSError):  # a full or read-only disk costs only the next start its speed
        folder = user_folder("corpora")
        write_atomically(folder / f"{name}.npz", packing.pack(*parts))
        for old in sorted(folder.glob("*.npz"), key=lambda cache: cache.stat().st_mtime)[:-_KEPT]:
            old.unlink()
    return parts


def _read(files: list[Path], built_in: bool, progress: Progress) -> TextCorpus:
    progress(0.0)
    corpus = build_corpus([books.read_book(file) for file in files], progress)
    return joined(corpus, scripture.corpus(), _SCRIPTURE_BESIDE_BOOKS) if built_in else corpus
