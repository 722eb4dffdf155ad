"""Trains a style on a folder of four-part pieces, and saves it."""

from collections.abc import Callable
from pathlib import Path

from chimp_studio.errors import InputError
from chimp_studio.files import write_atomically
from chimp_studio.formats.folder import read_folder
from chimp_studio.models.costs import DEFAULT_STYLE
from chimp_studio.models.studio.examples import why_unfit
from chimp_studio.models.studio.style_file import encode
from chimp_studio.models.studio.training import train

_READING = 0.15  # the share of the time that reading takes


def train_style(
    folder: Path, out: Path, base: str = DEFAULT_STYLE, progress: Callable[[float], object] = bool
) -> tuple[int, list[str]]:
    """Returns how many pieces were learned from, and a sentence for each file that was skipped."""
    if not Path(out).parent.is_dir() or Path(out).is_dir():
        raise InputError(f"The style cannot be saved as “{out}”; name a file in a folder that exists.")
    scores, unread = read_folder(folder, lambda share: progress(_READING * share))
    unfit = {name: f"“{name}” was skipped: {why}." for name in scores if (why := why_unfit(scores[name]))}
    skipped = [sentence for _, sentence in sorted((unread | unfit).items())]
    if len(unfit) == len(scores):
        raise InputError(" ".join([f"“{folder}” holds no four-part piece to learn from.", *skipped[:1]]))
    style = train(scores, lambda share: progress(_READING + (1 - _READING) * share), base)
    write_atomically(Path(out), encode(style))
    return len(style.pieces), skipped
