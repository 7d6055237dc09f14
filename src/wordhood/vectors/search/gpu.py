"""The exact top k on a GPU.

Half-precision products find the best cosine within each group of candidates. Their error is
bounded, so only a few groups can hold a neighbour, and those are scored again in float32.
"""

import numpy as np
import torch
import triton
import triton.language as tl

from wordhood.arrays import Array
from wordhood.runtime.gpu import LAUNCH, Gpu, Tensor, fetch
from wordhood.runtime.workers import Workers

_GROUP = tl.constexpr(64)
_QUERIES = tl.constexpr(128)
_COLUMNS = tl.constexpr(64)
_NUMBERS_AT_ONCE = 1 << 27


def search(
    queries: Array, candidates: Array, selves: Array, k: int, gpu: Gpu, workers: Workers
) -> tuple[Array, Array]:
    """Find each query's best candidates, all of length 1. Returns their places and cosines.

    `selves` is the place that each must not get, or -1. Ties go to the earlier candidate. What
    cannot be filled has a cosine of minus infinity.
    """
    places = np.zeros((len(queries), k), np.int64)
    cosines = np.full(places.shape, -np.inf, np.float32)
    units = gpu.put(candidates)
    rough, groups = _halves(units), triton.cdiv(len(candidates), _GROUP.value)
    step = max(1, _NUMBERS_AT_ONCE // groups)
    for first in range(0, len(queries), step):
        asked, own = (gpu.put(array[first : first + step]) for array in (queries, selves))
        chosen = _likely_groups(asked, rough, k + 1, gpu)
        batch = max(1, _NUMBERS_AT_ONCE // (chosen.shape[1] * _GROUP.value * units.shape[1]))
        for start in range(0, len(asked), batch):
            workers.check()
            part = slice(start, start + batch)
            best, scores = _best_within(asked[part], units, chosen[part], own[part], k)
            found = slice(first + start, first + start + len(best)), slice(best.shape[1])
            places[found], cosines[found] = fetch(best), fetch(scores)
    return places, cosines


def _halves(units: Tensor) -> Tensor:
    return torch.nn.functional.pad(units.half(), (0, -units.shape[1] % _COLUMNS.value))


def _likely_groups(asked: Tensor, rough: Tensor, k: int, gpu: Gpu) -> Tensor:
    """(queries, n), in order: all groups that may hold one of the best `k`, and perhaps more."""
    (count, width), groups = rough.shape, triton.cdiv(len(rough), _GROUP.value)
    maxima = gpu.zeros((len(asked), groups))
    group_maxima[(groups * triton.cdiv(len(asked), _QUERIES.value),)](
        _halves(asked), rough, maxima, len(asked), count, width, **LAUNCH
    )
    # Rounding two unit vectors to 11 bits, and then adding up in float32.
    error = 2**-10 + width * 2**-22
    bars = maxima.topk(min(k, groups)).values[:, -1:] - 2 * error
    return maxima.topk(int((maxima >= bars).sum(1).max())).indices.sort().values


def _best_within(
    asked: Tensor, units: Tensor, groups: Tensor, selves: Tensor, k: int
) -> tuple[Tensor, Tensor]:
    members = torch.arange(_GROUP.value, device=groups.device)
    places = (groups[:, :, None] * _GROUP.value + members).flatten(1)
    barred = (places >= len(units)) | (places == selves[:, None])
    places.clamp_(max=len(units) - 1)
    # Unlike a matrix product, this gives equal rows equal scores.
    scores = units[places].mul_(asked[:, None]).sum(2).masked_fill_(barred, -torch.inf)
    scores, order = scores.sort(dim=1, descending=True, stable=True)
    return places.gather(1, order[:, :k]), scores[:, :k]


@triton.jit(do_not_specialize=["asked", "count"])
def group_maxima(
    queries: tl.tensor,
    candidates: tl.tensor,
    maxima: tl.tensor,
    asked: tl.tensor,
    count: tl.tensor,
    width: tl.constexpr,
) -> None:
    # Neighbouring programs share a group, and the queries stay in the cache.
    blocks = tl.cdiv(asked, _QUERIES)
    group, block = tl.program_id(0) // blocks, tl.program_id(0) % blocks
    rows = block.to(tl.int64) * _QUERIES + tl.arange(0, _QUERIES)
    others = group.to(tl.int64) * _GROUP + tl.arange(0, _GROUP)
    scores = tl.zeros((_QUERIES, _GROUP), tl.float32)
    for first in range(0, width, _COLUMNS):
        columns = (first + tl.arange(0, _COLUMNS))[None, :]
        left = tl.load(queries + rows[:, None] * width + columns, (rows < asked)[:, None], 0.0)
        right = tl.load(
            candidates + others[:, None] * width + columns, (others < count)[:, None], 0.0
        )
        scores = tl.dot(left, tl.trans(right), scores)
    best = tl.max(tl.where((others < count)[None, :], scores, -2.0), 1)
    tl.store(maxima + rows * tl.cdiv(count, _GROUP) + group, best, rows < asked)
