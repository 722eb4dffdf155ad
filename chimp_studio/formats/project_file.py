"""The `.chimp` file: the whole project as JSON, one note to a line.

A dataclass is an object and a named tuple is an array, so the layout grows without a new version as
long as each new field has a default and, in a named tuple, comes last.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from chimp_studio.document.project import Project
from chimp_studio.errors import InputError
from chimp_studio.formats import references
from chimp_studio.formats.options import Opened
from chimp_studio.formats.refusals import Unreadable, limit_count, reopenable
from chimp_studio.formats.safe_text import legal
from chimp_studio.formats.validation import flaws
from chimp_studio.models.controls import ORDERS
from chimp_studio.music import FOREVER, SATB

FORMAT = "chimp-studio"
VERSION = 2
_MOST_LISTS = (
    4_000_000  # a saved project has more than 13 bytes for each, so it meets the limit on size first
)


def encode(project: Project, path: Path | None = None) -> bytes:
    """Refuses a project that could not be opened again, so that it never replaces one that can.

    Given the `path` that it is saved at, its style and books are written as references that name no folder.
    """
    if path:
        project = references.for_saving(project, path.resolve().parent)
    # numpy's scalars are the only foreign values that the models could leave in a project.
    plain = msgspec.to_builtins(project, enc_hook=lambda scalar: scalar.item())
    try:
        _checked(plain)
        data = _laid_out({"format": FORMAT, "version": VERSION, "project": plain}, b"\n")
    except InputError as error:
        raise InputError(f"The project cannot be saved as it stands: {error}.") from error
    except UnicodeEncodeError as error:
        raise InputError(f"The project cannot be saved: “{legal(error.object)}” is not Unicode.") from error
    return reopenable(data + b"\n")


def decode(data: bytes, name: str, path: Path | None = None) -> Opened:
    """Given the `path` that the data came from, the project's style and books are looked for."""
    try:
        opened = _opened(data)
    except Unreadable as refusal:
        raise refusal.of(name) from refusal
    return (
        replace(opened, project=references.found(opened.project, path.resolve().parent)) if path else opened
    )


def _opened(data: bytes) -> Opened:
    limit_count(data.count(b"[") + data.count(b"{"), _MOST_LISTS, "lists and objects")
    try:
        # Editors on Windows put a byte order mark before the text.
        document = msgspec.json.decode(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is damaged or is not a CHiMP Studio project ({error})") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Unreadable("is not a CHiMP Studio project")
    version = document.get("version")
    if not isinstance(version, int) or version < 1:
        raise Unreadable("is damaged: it has no version number")
    if version > VERSION:
        raise Unreadable("was saved by a newer CHiMP Studio; update the program to open it")
    try:
        if version == 1:
            _upgrade_version_1(document.get("project"))
        project = _checked(document.get("project"))
    except InputError as error:
        raise Unreadable(f"is damaged: {error}") from error
    unknown = ", ".join(_unknown_fields(document["project"], project))
    report = (f"Left out settings that this release does not know: {unknown}.",) if unknown else ()
    return Opened(project, report, imported=False)


def _upgrade_version_1(project: Any) -> None:
    """Each step skips what is absent or damaged; the checks that follow name the damage."""
    for step in (_move_ranges, _extend_bans, _clamp_order):
        with suppress(TypeError, LookupError, AttributeError, ValueError):
            step(project["score"], project["controls"])


def _move_ranges(score: Any, controls: Any) -> None:
    """Version 1 had four voices, and kept their ranges with the controls."""
    pairs = zip(SATB, controls["ranges"], strict=True)
    score["choir"] = {"voices": [[voice.name, *compass, *voice[3:]] for voice, compass in pairs]}
    del controls["ranges"]


def _extend_bans(score: Any, controls: Any) -> None:
    """In version 1 a ban “throughout” ended with the last bar, so bars added later escaped it."""
    start, duration, *_ = score["bars"][-1]
    for ban in controls["bans"]:
        if ban[0] <= 0 and ban[1] >= start + duration:
            ban[1] = FOREVER


def _clamp_order(_score: Any, controls: Any) -> None:
    controls["order"] = min(controls["order"], ORDERS[-1])


def _checked(plain: object) -> Project:
    try:
        project = msgspec.convert(plain, Project, strict=False)
    except msgspec.ValidationError as error:
        reason = str(error).replace("`", "").replace(". - at", " - at").replace(" - at $.", " at ")
        raise InputError(reason[0].lower() + reason[1:]) from error
    for flaw in flaws(project):
        raise InputError(flaw)
    return project


def _unknown_fields(plain: Any, value: object) -> Iterator[str]:
    if isinstance(plain, dict) and not isinstance(value, dict):
        for field, inner in plain.items():
            if hasattr(value, field):
                yield from (f"{field}.{name}" for name in _unknown_fields(inner, getattr(value, field)))
            else:
                yield field


def _laid_out(value: object, margin: bytes) -> bytes:
    inner = margin + b" "
    if isinstance(value, dict) and value:
        rows = [msgspec.json.encode(key) + b": " + _laid_out(item, inner) for key, item in value.items()]
        return b"{" + inner + (b"," + inner).join(rows) + margin + b"}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], list | tuple | dict):
        return b"[" + inner + (b"," + inner).join(_laid_out(item, inner) for item in value) + margin + b"]"
    return msgspec.json.encode(value)
