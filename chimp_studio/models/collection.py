"""The pieces that a project must not copy."""

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from chimp_studio.corpus.bach import bach_chorale
from chimp_studio.corpus.catalogue import BACH, HYMNS, OPTIONAL, STYLE, index_path
from chimp_studio.corpus.copies import Collections
from chimp_studio.corpus.index import Collection
from chimp_studio.models.controls import Controls
from chimp_studio.models.costs import DEFAULT_STYLE, built_in_costs

if TYPE_CHECKING:
    from chimp_studio.models.studio.style import Style


@cache
def _bach() -> Collection:
    return Collection.read(BACH, index_path(BACH), bach_chorale)


@lru_cache(maxsize=1)
def _own(style: "Style") -> Collection:
    return Collection.of(STYLE, style.pieces)


@lru_cache(maxsize=len(OPTIONAL))
def _indexed(name: str, path: Path, _modified: int) -> Collection:
    return Collection.read(name, path)


def corpus_of(controls: Controls, optional: Iterable[str] | None = None) -> Collections:
    """Bach, the pieces of the musician's own style, and those `optional` collections that are present.

    By default it is what bounds the writing, which takes in the hymns for a style that was learned from them.
    """
    own = None
    if controls.style and controls.style not in built_in_costs():
        # Only a trained style needs the model's code, which the search for copies does not otherwise load.
        from chimp_studio.models.studio.style_file import own_style

        own = own_style(controls)
    if optional is None:
        style = own.base if own else controls.style
        optional = [HYMNS] if style in built_in_costs() and style != DEFAULT_STYLE else []
    paths = {name: path for name in optional if (path := index_path(name)).is_file()}
    indexed = [_indexed(name, path, path.stat().st_mtime_ns) for name, path in paths.items()]
    return Collections([_bach(), *([_own(own)] if own else []), *indexed])
