"""Runs every benchmark, each in a process of its own, or those named: `python -m tests.benchmarks engine`."""

import subprocess
import sys
from pathlib import Path

from tests.benchmarks.measuring import row, spread, timed

topics = sys.argv[1:] or [
    path.stem.removeprefix("bench_") for path in sorted(Path(__file__).parent.glob("bench_*.py"))
]
for topic in topics:
    print(f"\n## {topic}\n\n| What | Measured | Target |\n|---|---|---|", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.bench_{topic}"], check=True)
    # A shared machine's speed wanders, and this tells how it stood.
    loops = [timed(lambda: sum(number * number for number in range(10**6))) for _ in range(20)]
    row("Yardstick: the sum of a million squares in Python", spread(loops))
