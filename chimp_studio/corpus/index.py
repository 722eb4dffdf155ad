"""A collection of pieces with its index, which serves both to find copies and to prevent them."""

import io
import zipfile
import zlib
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from chimp_studio.corpus.views import PARTS, TUNE, VIEWS, Excerpt, Moves, View
from chimp_studio.engine.arrays import Array, offsets
from chimp_studio.engine.suffixes import END, UNKNOWN, SuffixArray
from chimp_studio.errors import InputError
from chimp_studio.music import Score

Pieces = Callable[[str], Score]  # by name


class Collection:
    """`arrays` has the names of the pieces, and for each view the moves, their order, and their owners."""

    def __init__(self, name: str, arrays: dict[str, Array], pieces: Pieces | None = None) -> None:
        self.name, self._arrays, self._pieces = name, arrays, pieces
        self._suffixes: dict[str, SuffixArray] = {}

    @classmethod
    def of(cls, name: str, scores: Mapping[str, Score]) -> "Collection":
        return cls(name, index(scores), scores.__getitem__)

    @classmethod
    def read(cls, name: str, path: Path, pieces: Pieces | None = None) -> "Collection":
        """`pieces` is for a file that was packed without them."""
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
                return cls(name, dict(arrays), pieces)
        except (ValueError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(f"The index {path} is damaged; delete it and add those tunes again.") from error

    def piece(self, name: str) -> Score:
        """Thousands of pieces would fill the memory, so each is unpacked only when it is asked for."""
        if self._pieces:
            return self._pieces(name)
        start, end = self._arrays["bounds"][self.names.index(name) :][:2]
        return msgspec.json.decode(zlib.decompress(self._arrays["scores"][start:end].data), type=Score)

    @cached_property
    def names(self) -> list[str]:
        return msgspec.json.decode(self._arrays["names"].tobytes(), type=list[str])

    def suffixes(self, view: View) -> SuffixArray:
        if view.name not in self._suffixes:
            self._suffixes[view.name] = SuffixArray(self.text(view), self._arrays.pop(f"{view.name}.order"))
        return self._suffixes[view.name]

    def text(self, view: View) -> Array:
        return self._arrays[f"{view.name}.text"]

    def owner(self, view: View, sequence: int) -> tuple[str, int]:
        """The piece that a sequence of the view is from, and which of its groups of voices."""
        piece, group = self._arrays[f"{view.name}.owners"][sequence].tolist()
        return self.names[piece], group

    def warm(self) -> None:
        for view in VIEWS:
            self.suffixes(view)


def index(scores: Mapping[str, Score]) -> dict[str, Array]:
    """The arrays of a collection."""
    texts: dict[View, list[Array]] = {view: [] for view in VIEWS}
    owners: dict[View, list[tuple[int, int]]] = {view: [] for view in VIEWS}
    for piece, score in enumerate(scores.values()):
        excerpt = Excerpt(score)
        for view in VIEWS:
            moves = excerpt.moves(view)
            for group in _indexed_groups(view, moves, excerpt.tune):
                texts[view].append(moves.codes[moves.group == group])
                owners[view].append((piece, group))
    arrays: dict[str, Array] = {"names": np.frombuffer(msgspec.json.encode(list(scores)), np.uint8)}
    for view in VIEWS:
        # What stood before each sequence now ends the last.
        text = np.roll(np.concatenate([np.zeros(0, np.uint32), *texts[view]], dtype=np.uint32), -1)
        text[text == UNKNOWN] = END
        arrays[f"{view.name}.text"] = text.astype(np.min_scalar_type(text.max(initial=0)))
        arrays[f"{view.name}.order"] = SuffixArray(text).order.astype(np.int32)
        arrays[f"{view.name}.owners"] = np.array(owners[view], np.int32).reshape(-1, 2)
    return arrays


def _indexed_groups(view: View, moves: Moves, tune: int) -> list[int]:
    return [
        group
        for group, voices in enumerate(moves.groups)
        if view not in (TUNE, PARTS) or (voices == (tune,)) == (view == TUNE)
    ]


def packed(scores: Mapping[str, Score], with_scores: bool = True) -> bytes:
    """What `Collection.read` reads. It is not compressed, since every start would have to undo that."""
    arrays, file = index(scores), io.BytesIO()
    if with_scores:
        pieces = [zlib.compress(msgspec.json.encode(score)) for score in scores.values()]
        arrays["scores"] = np.frombuffer(b"".join(pieces), np.uint8)
        arrays["bounds"] = offsets(np.array([*map(len, pieces)], np.intp))
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()
