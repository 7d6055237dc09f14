"""What each remedy does to the audit, and to the benchmark scores, of some English models.

python -m benchmarks.remedies MODEL...
"""

import sys

import numpy as np

import wordhood
from benchmarks.quality import scores
from wordhood.diagnostics.mend import MEASURES, TRANSFORMS

TESTS = (
    "frequency-encoded",
    "similarity-skew",
    "similarity-by-frequency",
    "rank-by-frequency",
    "hubs",
)


def main():
    print("| Model | Remedy |", " | ".join(TESTS), "| Mean score |")
    for path in sys.argv[1:]:
        model = wordhood.load(path)
        for remedy in ("none", *TRANSFORMS, *MEASURES):
            vectors = wordhood.mend(model, remedy) if remedy in TRANSFORMS else model
            metric = remedy if remedy in MEASURES else "cosine"
            values = {row.test: row.value for row in wordhood.audit(vectors, metric=metric)}
            cells = [f"{values[test]:z.2f}" for test in TESTS]
            marks = list(scores(vectors.words, vectors.matrix).values())
            cells.append("" if remedy in MEASURES else f"{np.mean(marks):.3f}")
            print("|", " | ".join([model.provenance["method"], remedy, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
