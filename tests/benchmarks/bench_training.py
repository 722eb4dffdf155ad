"""How near a trained style comes to other pieces of the collection that it learned from.

The hymns and chorales are those that no built-in style has learned from. Give the folder of another checkout
to judge its training too: `python -m tests.benchmarks.bench_training CHECKOUT`.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from scipy.spatial.distance import jensenshannon

from chimp_studio import formats
from chimp_studio.cli.rebuild import training_sets
from chimp_studio.corpus.bach import tune_families
from chimp_studio.document.project import Project
from chimp_studio.harmony.breaches import breaches
from chimp_studio.models.studio.examples import analysed, why_unfit
from chimp_studio.music import QUARTER
from tests.benchmarks import telling
from tests.benchmarks.bench_music import FIRST_SEED, SHARED, parallels_per_400
from tests.benchmarks.bench_styles import agreement, setting
from tests.benchmarks.measuring import row

LEARNED, JUDGED, TAKES = 30, 40, 3  # pieces, pieces, and takes of each


def palestrina():
    """Short four-part movements of his masses, from music21's corpus."""
    scores = {}
    for path in sorted((Path(find_spec("music21").origin).parent / "corpus" / "palestrina").glob("*.krn"))[
        ::3
    ]:
        text = path.read_text(errors="ignore")
        if text.count("**kern") == 4 and text.count("\n=") < 60:
            score = formats.read(path, repeats=False).project.score
            if not why_unfit(score):
                scores[path.stem] = analysed(score)
    return scores


def split(scores):
    """Pieces to learn from and pieces to judge by, with no tune on both sides."""
    families = tune_families(scores)
    names = sorted(name for name in scores if not why_unfit(scores[name]))
    random.Random(0).shuffle(names)
    heard = {families[name] for name in names[:LEARNED]}
    others = [name for name in names if families[name] not in heard]
    return [scores[name] for name in names[:LEARNED]], [scores[name] for name in others[:JUDGED]]


def trained(checkout, scores, base, out):
    with tempfile.TemporaryDirectory() as folder:
        for number, score in enumerate(scores):
            formats.write(Project(score), Path(folder) / f"{number}.chimp")
        words = [sys.executable, "-m", "chimp_studio", "train", folder, "-o", out, "--style", base, "--force"]
        subprocess.run(words, cwd=checkout, env=os.environ | {"PYTHONPATH": ""}, check=True)
    return str(out)


def distance(originals, takes):
    """The Jensen-Shannon distance between the n-grams that the classifier reads, from 0 to 1."""
    counts = [Counter(), Counter()]
    for count, scores in zip(counts, (originals, takes), strict=True):
        for score in scores:
            for excerpt in telling.excerpts(score, on_tune=True):
                count.update(excerpt)
    grams = list(counts[0] | counts[1])
    return jensenshannon(*([count[gram] for gram in grams] for count in counts), base=2)


def judge(what, style, originals):
    originals = originals * TAKES
    takes = [setting(score, style, FIRST_SEED + at) for at, score in enumerate(originals)]
    broken = sum(breach.voices != (0,) for take in takes for breach in breaches(take))
    row(
        what,
        f"same chord, bass {agreement(originals, takes)}; n-gram distance {distance(originals, takes):.3f}; "
        f"in 400 beats {400 * QUARTER * broken / sum(take.length for take in takes):.1f} rules broken, "
        f"{parallels_per_400(takes):.2f} parallels",
    )


def collections():
    """Each with the built-in style to start from, which is unlike it."""
    if (folder := SHARED / "data" / "hymnal").is_dir():
        unseen = training_sets(folder)[1]
        yield "Hymns", unseen["hymnal"], "bach"
        yield "Chorales", unseen["bach"], "hymnal"
    yield "Palestrina", palestrina(), "bach"


def main():
    checkouts = {"trained": Path(__file__).parents[2]} | {f"trained by {at}": at for at in sys.argv[1:]}
    with tempfile.TemporaryDirectory() as folder:
        for name, scores, base in collections():
            learned, judged = split(scores)
            what = f"{name}, {len(judged)} unseen"
            judge(f"{what}: `{base}`", base, judged)
            for which, checkout in checkouts.items():
                judge(
                    f"{what}: {which}", trained(checkout, learned, base, Path(folder) / "own.style"), judged
                )


if __name__ == "__main__":
    main()
