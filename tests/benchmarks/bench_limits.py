"""Files just under each reader's size limit that repeat one small thing: the time and memory to answer each.

`python -m tests.benchmarks.bench_limits [WORD...]` tries those whose names hold one of the words.
"""

import resource
import struct
import subprocess
import sys
import zlib
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from tests.benchmarks.measuring import row

MB = 1_000_000
CPU_SECONDS, ADDRESS_SPACE = 8, 2500 * MB  # a reader that needs more is stopped
SCORE = b'<score-partwise><part id="P"><measure>', b"</measure></part></score-partwise>"
MEI = (
    b'<mei xmlns="http://www.music-encoding.org/ns/mei"><music><score><section>',
    b"</section></score></music></mei>",
)
NOTEWORTHY = b"!NoteWorthyComposer(2.75)\n|AddStaff|\n", b"!NoteWorthyComposer-End\n"
PROJECT = b'{"format": "chimp-studio", "version": 2, "project": {"takes": [', b"[]]}}"
KERN, ABC = (b"**kern\n", b"*-\n"), (b"X:1\nK:C\nCDEF|\n", b"")
READ = """
import sys, time, resource
from pathlib import Path
from chimp_studio import formats
from chimp_studio.errors import InputError
path = Path(sys.argv[1])
read = formats.read
if path.suffix == ".style":
    from chimp_studio.models.studio.style_file import read_style as read
elif path.suffix == ".txt":
    from chimp_studio.text.books import read_book as read
start = time.process_time()
try:
    answer = read(path) and "opened"
except InputError as error:
    answer = str(error).replace(path.name, "")[:60].strip("“” ")
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(f"{time.process_time() - start:.1f} s, {int(peak) / 1000:.0f} MB: {answer}")
"""


def filled(unit, size, ends=(b"", b"")):
    return ends[0] + unit * int(size * 0.98 / len(unit)) + ends[1]


def zipped(name, data):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, data)
    return file.getvalue()


def midi(event, size, first=b""):
    track = filled(event, size, (first, b"\0\xff\x2f\0"))
    return b"MThd" + struct.pack(">IHHH", 6, 0, 1, 480) + b"MTrk" + struct.pack(">I", len(track)) + track


def own_midi(event):
    from chimp_studio.formats.midi_terms import WRITTEN_START

    return midi(event, 50 * MB, b"\0\xff\x7f" + bytes([len(WRITTEN_START)]) + WRITTEN_START)


def style(pieces):
    arrays, file = dict(np.load(Path(__file__).parents[1] / "compose/version_2.style")), BytesIO()
    np.savez_compressed(file, **arrays | {"pieces": np.frombuffer(pieces, np.uint8)})
    return file.getvalue()


def many_members():
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for number in range(100_000):
            archive.writestr(f"{number}", b"")
    return file.getvalue()


FILES = {
    "empty tags.musicxml": lambda: filled(b"<a/>", 50 * MB, SCORE),
    "fewer empty tags.musicxml": lambda: filled(b"<a/>", 12 * MB, SCORE),
    "nested tags.musicxml": lambda: filled(b"<a>", 9 * MB, SCORE),
    "attributes.musicxml": lambda: filled(b'<a b=""/>', 13 * MB, SCORE),
    "empty notes.musicxml": lambda: filled(b"<note/>", 3.5 * MB, SCORE),
    "empty directions.musicxml": lambda: filled(b"<direction/>", 6 * MB, SCORE),
    "accents.musicxml": lambda: filled(b"\xe9a ", 50 * MB, SCORE),
    "empty tags.mxl": lambda: zipped("score.xml", filled(b"<a/>", 50 * MB, SCORE)),
    "empty members.mxl": many_members,
    "blank lines.abc": lambda: filled(b"\n", 50 * MB, ABC),
    "empty tunes.abc": lambda: filled(b"X:\n", 50 * MB, ABC),
    "fewer empty tunes.abc": lambda: filled(b"X:\n", 1.5 * MB, ABC),
    "accents.abc": lambda: filled(b"\xe9a ", 50 * MB, ABC),
    "one chord.abc": lambda: filled(b"C", 0.3 * MB, (b"X:1\nK:C\n[", b"]|\n")),
    "notes.abc": lambda: filled(b"C/", 0.3 * MB, ABC),
    "blank lines.krn": lambda: filled(b"\n", 2 * MB, KERN),
    "null tokens.krn": lambda: filled(b".\n", 0.5 * MB, KERN),
    "notes.krn": lambda: filled(b"64c\n", MB, KERN),
    "one chord.krn": lambda: filled(b"4c ", 2 * MB, (b"**kern\n", b"\n*-\n")),
    "one chord.mid": lambda: midi(b"\0<@", MB, b"\0\x90<@"),
    "notes.mid": lambda: midi(b"\0<@\x14<\0", MB, b"\0\x90<\0"),
    "own controllers.mid": lambda: own_midi(b"\0\xc0\0"),
    "repeated bars.rntxt": lambda: filled(b"m2-2000 = m1\n", MB, (b"m1 C: I\n", b"")),
    "chords.rntxt": lambda: filled(b"I V ", MB, (b"m1 C: ", b"")),
    "empty lists.chimp": lambda: filled(b"[],", 50 * MB, PROJECT),
    "fewer empty lists.chimp": lambda: filled(b"[],", 12 * MB, PROJECT),
    "empty objects.chimp": lambda: filled(b"{},", 50 * MB, PROJECT),
    "empty pieces.style": lambda: style(
        filled(b"[0,1,60],", 190 * MB, (b'{"a":{"voices":[[', b"[0,1,60]]]}}"))
    ),
    "blank lines.txt": lambda: filled(b"\n", 40 * MB),
    "one letter a line.txt": lambda: filled(b"a\n", 40 * MB),
    "notes.nwctxt": lambda: filled(b"|Note|Dur:4th|Pos:0\n", MB, NOTEWORTHY),
    "packed notes.nwc": lambda: (
        b"[NWZ]\0" + zlib.compress(filled(b"|Note|Dur:4th|Pos:0\n|Bar\n", 2 * MB, NOTEWORTHY))
    ),
    "empty bars.mei": lambda: filled(b"<measure/>", 2 * MB, MEI),
    "empty tags.capx": lambda: zipped("score.xml", filled(b"<a/>", 50 * MB, (b"<score>", b"</score>"))),
}


def limit():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


def main(words):
    with TemporaryDirectory() as folder:
        for name, make in FILES.items():
            if not words or any(word in name for word in words):
                path = Path(folder, name)
                path.write_bytes(make())
                done = subprocess.run(
                    [sys.executable, "-c", READ, path],
                    capture_output=True,
                    text=True,
                    preexec_fn=limit,
                    check=False,
                )
                failure = done.stderr.strip().rpartition("\n")[2] or f"over {CPU_SECONDS} s"
                row(f"{name}, {path.stat().st_size / MB:.1f} MB", done.stdout.strip() or failure)
                path.unlink()


if __name__ == "__main__":
    main(sys.argv[1:])
