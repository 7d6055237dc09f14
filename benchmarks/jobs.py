"""The comparisons: our contender, then each mode of each peer."""

from typing import NamedTuple

GENSIMS = {
    "subsample": 1e-4,
    "negative": 5,
    "epochs": 5,
    "learning_rate": 0.025,
    "add_context": False,
}
"""The settings that we share with gensim, whatever our own defaults."""


class Entry(NamedTuple):
    label: str
    """Its first word names the package."""
    contender: str
    options: dict


def ours(method, **options):
    return Entry("wordhood", "wordhood", {"method": method, **options})


def gensim(**options):
    return [
        Entry(f"gensim ({mode})", "gensim", {"mode": mode, **options}) for mode in ("list", "file")
    ]


def files(action, binary):
    options = {"action": action, "binary": binary}
    return [
        Entry(tool, "vector_file", {"tool": tool, **options}) for tool in ("wordhood", "gensim")
    ]


JOBS = {
    "read": [Entry("wordhood", "wordhood_read", {}), Entry("gensim", "gensim_read", {})],
    "sgns-100": [ours("sgns", dim=100, window=5, **GENSIMS), *gensim(sg=1, vector_size=100)],
    "sgns-300": [ours("sgns", dim=300, window=5, **GENSIMS), *gensim(sg=1, vector_size=300)],
    "sgns-defaults": [ours("sgns"), *gensim(sg=1, sample=1e-3)],
    "cbow": [ours("cbow", dim=100, window=5, **GENSIMS), *gensim(sg=0)],
    "fasttext": [
        # Both peers take fastText's rate and its exponent for negatives.
        ours("fasttext", dim=100, window=5, smoothing=0.5, **GENSIMS | {"learning_rate": 0.05}),
        *gensim(model="FastText", sg=1, alpha=0.05, ns_exponent=0.5),
        Entry("fastText", "fasttext", {}),
    ],
    "svd": [
        ours("svd", dim=300, window=5, eigenvalue_weight=0, add_context=False),
        Entry("hyperhyper", "hyperhyper", {"dim": 300}),
    ],
    "svd-alone": [
        Entry(label, "svd_alone", {"dim": 300, "solver": label}) for label in ("wordhood", "scipy")
    ],
    "load-text": files("load", binary=False),
    "save-text": files("save", binary=False),
    "load-binary": files("load", binary=True),
}
