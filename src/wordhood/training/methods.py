"""The table of training methods."""

from wordhood.training import sgns, svd
from wordhood.training.fit import Method

METHODS: dict[str, Method] = {
    "svd": svd.METHOD,
    "sgns": sgns.METHOD,
}
