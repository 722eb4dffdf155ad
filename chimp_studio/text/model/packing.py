"""Dataclasses of arrays, kept together in one NumPy archive."""

import io
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np


def pack(*parts: Any, compressed: bool = False) -> bytes:
    arrays = {
        f"{type(part).__name__}.{field.name}": getattr(part, field.name)
        for part in parts
        for field in fields(part)
    }
    data = io.BytesIO()
    (np.savez_compressed if compressed else np.savez)(data, **arrays)
    return data.getvalue()


def unpack(path: Path, *kinds: type) -> list[Any]:
    """One of each kind. The archive checks each array against its sum as it is read."""
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return [
            kind(**{field.name: arrays[f"{kind.__name__}.{field.name}"] for field in fields(kind)})
            for kind in kinds
        ]
