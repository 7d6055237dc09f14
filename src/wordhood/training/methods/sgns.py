"""Skip-gram with negative sampling (Mikolov et al., 2013)."""

from functools import partial

from wordhood.training.method import Method
from wordhood.training.sgd import gradient, negative_sampling

METHOD = Method(
    options=negative_sampling.SgnsOptions,
    fit=partial(negative_sampling.fit, cbow=False),
    memory=gradient.memory,
    least_memory=gradient.memory,
    on_gpu=True,
)
