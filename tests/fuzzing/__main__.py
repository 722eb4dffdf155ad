"""Fuzzes the readers, guided by coverage. Each kind of finding is saved once in FOLDER, with its traceback.

    uv run --with atheris python -m tests.fuzzing FOLDER [--seconds 300] [READER ...]

FOLDER also keeps the inputs that reached new code, and the next run goes on from them.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from tests.fuzzing.seeds import SEEDS

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("folder", type=Path)
parser.add_argument("readers", nargs="*", metavar="READER", default=[*SEEDS], help=", ".join(SEEDS))
parser.add_argument("--seconds", type=int, default=300, help="for each reader")
arguments = parser.parse_intermixed_args()
failed = False
for reader in arguments.readers:
    folder = arguments.folder / reader
    (folder / "inputs").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[reader]()):
        (folder / "inputs" / f"seed-{number}").write_bytes(seed)
    with (folder / "log").open("w") as log:
        command = [sys.executable, "-m", "tests.fuzzing.fuzzer", folder, str(arguments.seconds)]
        status = subprocess.run(command, stderr=log, check=False).returncode
    figures = re.findall(r"(?m)^Done .*", (folder / "log").read_text(errors="replace"))
    findings = sorted(path.stem for path in folder.glob("*.txt"))
    print(reader, *figures, *findings, *[f"died: see {folder / 'log'}"] * bool(status), sep="\n  ")
    failed |= bool(findings or status)
sys.exit(failed)
