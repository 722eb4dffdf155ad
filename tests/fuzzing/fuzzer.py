"""One run of atheris on the reader that its folder is named for. It goes on after a finding."""

import os
import random
import resource
import signal
import sys
import traceback
from collections import deque
from importlib import import_module
from pathlib import Path
from zlib import crc32

import atheris

CPU_SECONDS, MEMORY = 10, 3 * 2**30
# Engraving and harmonising take far longer than reading, so only one input in this many goes on to them.
THOROUGH = 24
WATCHED = {
    "chimp": [
        "formats.project_file",
        "formats.validation",
        "formats.arrangement_validation",
        "music.validation",
    ],
    "style": ["models.studio.style_file"],
    "rntxt": ["formats.romantext", "formats.romantext_piece"],
    "txt": ["text.pasted", "text.chord_sheet", "text.hyphens", "text.books", "text.singing.scansion"],
}

folder, seconds = Path(sys.argv[1]), sys.argv[2]
os.environ["CHIMP_STUDIO_HOME"] = str(folder.parent / "home")
# Instrumenting takes seconds, so only the reader under test and what follows it are watched.
watched = [f"chimp_studio.{name}" for name in WATCHED.get(folder.name, ["formats.reading"])]
with atheris.instrument_imports(include=watched):
    from tests.fuzzing import checks, mutations

    for name in watched:
        import_module(name)
    for name in ("importing", "abc", "kern", "midi", "musicxml"):
        import_module(f"chimp_studio.formats.reading.{name}")
# Most new code is reached by refusals. Going back to inputs that opened keeps the search deep.
opened = deque(maxlen=200)


class Hang(BaseException):
    """Not an Exception, which a reader might catch."""


def hang(*_):
    raise Hang


def try_one(data):
    path = folder / f"tried.{folder.name}"
    path.write_bytes(data)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        if checks.open_and_use(path, thoroughly=crc32(data) % THOROUGH == 0):
            opened.append(data)
    except (Exception, Hang) as error:
        frames = traceback.extract_tb(error.__traceback__)
        place = ([frame for frame in frames if "chimp_studio" in frame.filename] or frames)[-1]
        kind = folder / f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}.{folder.name}"
        if not kind.exists() or len(data) < kind.stat().st_size:
            kind.write_bytes(data)
            kind.with_suffix(".traceback").write_text(traceback.format_exc(), errors="replace")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def mutate(data, longest, seed):
    rng = random.Random(seed)
    if opened and rng.random() < 0.5:
        data = rng.choice(opened)
    if rng.random() < 0.95:
        try:
            return mutations.BY_READER[folder.name](data, rng)[:longest]
        except Exception:
            pass  # It no longer has a structure to respect.
    return atheris.Mutate(data, longest)


signal.signal(signal.SIGVTALRM, hang)
resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
flags = [f"-max_total_time={seconds}", f"-artifact_prefix={folder}/", "-timeout=120", "-rss_limit_mb=0"]
longest = 600_000 if folder.name == "style" else 60_000
atheris.Setup(
    [sys.argv[0], str(folder / "inputs"), f"-max_len={longest}", *flags], try_one, custom_mutator=mutate
)
atheris.Fuzz()
