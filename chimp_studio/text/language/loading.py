"""A downloaded model made ready to run: converted once, kept in the user's data folder, and loaded."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from chimp_studio.downloads import Download
from chimp_studio.errors import InputError
from chimp_studio.files import user_folder
from chimp_studio.text.language import vocabulary
from chimp_studio.text.language.network import Tokenizer, Transformer
from chimp_studio.text.language.vocabulary import TagChain, Vocabulary
from chimp_studio.text.model import packing

Progress = Callable[[float], object]
_FORMAT = 8  # raise this whenever the graph or the vocabulary would come out differently
_WORDS = "words.npz"
_VOCABULARY_SHARE = 0.5  # of the time that preparing takes
_loaded: dict[Path, "LanguageModel"] = {}


@dataclass(frozen=True, eq=False)
class LanguageModel:
    name: str
    network: Transformer
    vocabulary: Vocabulary
    chain: TagChain


def load(download: Download, progress: Progress = lambda share: None) -> LanguageModel:
    """`progress` hears the share done, and only if the model has yet to be prepared."""
    download.require()
    folder = user_folder("language") / f"{download.name}.{_FORMAT}"
    if folder not in _loaded:
        _loaded.clear()
        try:
            _loaded[folder] = _open(download, folder)
        except Exception:  # it is missing or damaged, and the cure is always the same
            _prepare(download, folder, progress)
            _loaded[folder] = _open(download, folder)
    return _loaded[folder]


def _open(download: Download, folder: Path) -> LanguageModel:
    words = packing.unpack(folder / _WORDS, Vocabulary, TagChain)
    return LanguageModel(download.name, Transformer(download.folder, folder), *words)


def _prepare(download: Download, folder: Path, progress: Progress) -> None:
    """The folder takes its name only when it is whole."""
    from chimp_studio.text.language.conversion import convert

    progress(0.0)
    for old in folder.parent.glob(f"{download.name}.*"):
        shutil.rmtree(old, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix=f"{folder.name}.", dir=folder.parent))
    try:
        tokenizer, chain = Tokenizer(download.folder), vocabulary.build_chain()
        words = vocabulary.english_words(tokenizer.whole_words())
        progress(_VOCABULARY_SHARE / 2)
        built = vocabulary.build_vocabulary(words, chain, tokenizer.encode)
        (draft / _WORDS).write_bytes(packing.pack(built, chain))
        convert(download.folder, draft, lambda done: progress(1 - (1 - done) * (1 - _VOCABULARY_SHARE)))
        draft.rename(folder)
    except OSError as error:
        raise InputError(
            f"There may be no room on the disk for {download.title}: {error.strerror}."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
