"""Lends SciPy's sparse matrices the trainers' product, which is several times as fast."""

from typing import Any

import numpy as np

from wordhood.training.sparse import Band, SparseRows


def as_operator(matrix: Any) -> SparseRows:
    rows = matrix.tocsr()
    starts, columns = rows.indptr.astype(np.int64), rows.indices.astype(np.int32, copy=False)
    band = Band(0, starts, columns, rows.data.astype(np.float32, copy=False))
    return SparseRows([band], rows.shape[1])
