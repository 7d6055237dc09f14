"""The table of training methods."""

from wordhood.training.method import Method
from wordhood.training.methods import (
    cbow,
    cw,
    fasttext,
    glove,
    hpca,
    ppmi,
    random_projection,
    sgns,
    stable,
    svd,
    tscca,
)

METHODS: dict[str, Method] = {
    "stable": stable.METHOD,
    "svd": svd.METHOD,
    "ppmi": ppmi.METHOD,
    "sgns": sgns.METHOD,
    "cbow": cbow.METHOD,
    "glove": glove.METHOD,
    "fasttext": fasttext.METHOD,
    "hpca": hpca.METHOD,
    "tscca": tscca.METHOD,
    "random-projection": random_projection.METHOD,
    "cw": cw.METHOD,
}
