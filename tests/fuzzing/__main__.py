"""Fuzzes the readers, guided by coverage. Each kind of finding is saved once in FOLDER, with its traceback.

    uv run --with atheris python -m tests.fuzzing FOLDER [--seconds 300] [--jobs 1] [READER ...]

FOLDER also keeps the inputs that reached new code, and the next run goes on from them.
"""

import argparse
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.fuzzing.seeds import SEEDS

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("folder", type=Path)
parser.add_argument("readers", nargs="*", metavar="READER", default=[*SEEDS], help=", ".join(SEEDS))
parser.add_argument("--seconds", type=int, default=300, help="for each reader")
parser.add_argument("--jobs", type=int, default=1, help="readers at a time")
arguments = parser.parse_intermixed_args()


def fuzz(reader):
    """Whether anything was found."""
    folder = arguments.folder / reader
    with (folder / "log").open("w") as log:
        command = [sys.executable, "-m", "tests.fuzzing.fuzzer", folder, str(arguments.seconds)]
        status = subprocess.run(command, stderr=log, check=False).returncode
    figures = re.findall(r"(?m)^Done .*", (folder / "log").read_text(errors="replace"))
    findings = sorted(path.stem for path in folder.glob("*.traceback"))
    print(
        "\n  ".join([reader, *figures, *findings, *[f"died: see {folder / 'log'}"] * bool(status)]),
        flush=True,
    )
    return bool(findings or status)


for reader in arguments.readers:
    inputs = arguments.folder / reader / "inputs"
    inputs.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[reader]()):
        (inputs / f"seed-{number}").write_bytes(seed)
with ThreadPoolExecutor(arguments.jobs) as pool:
    sys.exit(sum(pool.map(fuzz, arguments.readers)) > 0)
