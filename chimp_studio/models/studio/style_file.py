"""The `.style` file, a NumPy archive without pickles; and the style that some controls ask for."""

import zipfile
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from os.path import isfile
from pathlib import Path
from typing import BinaryIO

import msgspec
import numpy as np

from chimp_studio.errors import InputError
from chimp_studio.files import resource, write_atomically
from chimp_studio.harmony.sonorities import Array
from chimp_studio.models.controls import Controls
from chimp_studio.models.costs import DEFAULT_STYLE, Costs, built_in_costs
from chimp_studio.models.studio.melody.training import adapt_tunes
from chimp_studio.models.studio.melody.weights import MELODY_LAYERS
from chimp_studio.models.studio.style import HARMONY_LAYERS, LAYERS, Style
from chimp_studio.models.studio.weights import Weights, packed
from chimp_studio.music import SATB, Choir, Score
from chimp_studio.music.validation import note_flaws

VERSION = 2
LARGEST_BYTES = 200_000_000
_LARGEST_PIECE_BYTES = 20_000_000  # half a million notes, the most that a piece may have
_HEAVIEST = 1000  # no training comes near, and sums of such weights stay finite
# A built-in style is a folder with an archive for each part.
PARTS = {"harmony": HARMONY_LAYERS, "melody": MELODY_LAYERS}


def _arrays(style: Style, part: str) -> dict[str, Array]:
    tables = {
        f"{layer}.{name}": table.astype(np.float16)
        for layer in PARTS[part]
        for name, table in style.layers[layer].tables.items()
    }
    return tables | ({"costs": _json(style.own_costs), "figures": style.figures} if part == "harmony" else {})


def _json(value: object) -> Array:
    return np.frombuffer(msgspec.json.encode(value), np.uint8)


def _style(arrays: Mapping[str, Array]) -> Style:
    """A table that is newer than the file is zero, which leaves the music as it was."""
    layers = {layer: Weights(shapes) for layer, shapes in LAYERS.items()}
    for layer, weights in layers.items():
        for table, values in weights.tables.items():
            values[...] = arrays.get(f"{layer}.{table}", 0)
    costs = msgspec.json.decode(arrays.get("costs", _json({})).tobytes(), type=Costs)
    return Style(layers, arrays["figures"], own_costs=costs)


def encode(style: Style) -> bytes:
    """A style is made to be shared, so of its pieces it keeps the music alone: no name, title or word."""
    arrays = {"version": np.array(VERSION)} | _arrays(style, "harmony") | _arrays(style, "melody")
    pieces = {f"piece {number}": _anonymous(score) for number, score in enumerate(style.pieces.values(), 1)}
    return packed(arrays | {"base": _json(style.base), "pieces": _json(pieces)})


def _anonymous(score: Score) -> Score:
    choir = Choir(
        tuple(voice._replace(name=usual.name) for voice, usual in zip(score.choir, SATB, strict=True))
    )
    return Score(score.bars, score.voices, score.keys, phrases=score.phrases, choir=choir, tune=score.tune)


def read_style(path: Path) -> Style:
    with path.open("rb") as file:
        try:
            return _unpacked(file, path.name)
        except InputError:
            raise
        # zipfile, its decompressors and numpy's header parser raise a dozen kinds between them.
        except Exception as error:
            raise InputError(f"{path.name} is not a style file, or it is damaged; train it again.") from error


def _unpacked(file: BinaryIO, name: str) -> Style:
    with np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
        if sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > LARGEST_BYTES:
            raise InputError(f"{name} unpacks to more than the 200 MB that a style may.")
        version = int(arrays["version"])
        if version > VERSION:
            raise InputError(f"{name} was trained by a newer release of CHiMP Studio.")
        style, has_tunes = _style(arrays), "pitch.first" in arrays
        style.pieces = _pieces(arrays["pieces"].data)
        if version > 1:
            style.base = msgspec.json.decode(arrays["base"].tobytes(), type=str)
        else:
            # Version 1 was trained with no network.
            style.own_costs = {"network": 0.0}
    numbers = [*(weights.vector for weights in style.layers.values()), np.array([*style.costs.values()])]
    known = set(style.own_costs) <= set(built_in_costs()[DEFAULT_STYLE])
    if not (known and all((abs(each) < _HEAVIEST).all() for each in numbers)):
        raise ValueError("weights")
    if not has_tunes:
        # Its tunes were weighed by an older model, so they are learned again from its pieces.
        for layer in MELODY_LAYERS:
            style.layers[layer].vector[:] = built_in(style.base).layers[layer].vector
        adapt_tunes(style.layers, style.pieces)
    return style


def _pieces(data: memoryview) -> dict[str, Score]:
    """Each is checked as it is decoded, so that a damaged file is refused before it fills the memory."""
    pieces = {}
    for name, text in msgspec.json.decode(data, type=dict[str, msgspec.Raw]).items():
        if len(text) > _LARGEST_PIECE_BYTES:
            raise ValueError("pieces")
        pieces[name] = msgspec.json.decode(text, type=Score)
        if any(note_flaws(pieces[name])):
            raise ValueError("pieces")
    return pieces


def save_built_in(style: Style, part: str) -> None:
    write_atomically(resource(f"styles/{style.base}/{part}.npz"), packed(_arrays(style, part)))


@cache
def built_in(name: str) -> Style:
    arrays: dict[str, Array] = {}
    for part in PARTS:
        with np.load(resource(f"styles/{name}/{part}.npz")) as archive:
            arrays |= archive
    return replace(_style(arrays), base=name)


@lru_cache(maxsize=2)
def _trained(path: Path, _modified: int) -> Style:
    return read_style(path)


@lru_cache(maxsize=2)
def _blend(style: Style, weight: float) -> Style:
    return built_in(style.base).blended(style, weight)


def own_style(controls: Controls) -> Style | None:
    """The musician's style, if one is chosen and its file is still there."""
    # Path.is_file raises at a name that is too long for this system, or in a folder that may not be read.
    if controls.style and controls.style not in built_in_costs() and isfile(controls.style):  # noqa: PTH113
        return _trained(path := Path(controls.style), path.stat().st_mtime_ns)
    return None


def style_of(controls: Controls) -> Style:
    if own := own_style(controls):
        return _blend(own, controls.style_weight)
    return built_in(controls.style if controls.style in built_in_costs() else DEFAULT_STYLE)
