"""The comparisons: our contender, then each mode of each peer."""

from typing import NamedTuple


class Entry(NamedTuple):
    label: str
    contender: str
    options: dict


def ours(**options):
    return Entry("wordhood", "wordhood", options)


def gensim(**options):
    return [
        Entry(f"gensim ({mode})", "gensim", {"mode": mode, **options}) for mode in ("list", "file")
    ]


def skip_gram(dim):
    settings = {"subsample": 1e-4, "negative": 5, "epochs": 5, "learning_rate": 0.025}
    return [ours(method="sgns", dim=dim, **settings), *gensim(sg=1, vector_size=dim)]


JOBS = {
    "read": [Entry("wordhood", "wordhood_read", {}), Entry("gensim", "gensim_read", {})],
    "sgns-100": skip_gram(100),
    "sgns-300": skip_gram(300),
    "svd": [ours(method="svd", dim=300), Entry("hyperhyper", "hyperhyper", {"dim": 300})],
    "svd-alone": [
        Entry(label, "svd_alone", {"dim": 300, "solver": label}) for label in ("wordhood", "scipy")
    ],
}
