"""The graphics card, or Triton's interpreter in its place."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import triton

from wordhood.arrays import Array
from wordhood.errors import OptionError

Tensor = Any

LAUNCH = {"enable_fp_fusion": True}
"""For every kernel. Triton's own default differs between its versions."""


class Gpu:
    def __init__(self) -> None:
        self.interpreted = bool(triton.knobs.runtime.interpret)
        """With TRITON_INTERPRET=1, kernels run slowly on the CPU. That serves to test them."""
        if not (self.interpreted or torch.cuda.is_available()):
            cause = "finds no NVIDIA GPU" if torch.version.cuda else "was built without CUDA"
            raise OptionError(
                f"device is gpu, but PyTorch {torch.__version__} {cause}. Leave the device out to "
                "use the CPU, or check the card with nvidia-smi and install a CUDA build."
            )
        self._device = "cpu" if self.interpreted else "cuda"

    def record(self) -> dict[str, str]:
        """What results depend on."""
        name = "Triton's interpreter" if self.interpreted else torch.cuda.get_device_name()
        return {"gpu": name, "torch": str(torch.__version__), "triton": triton.__version__}

    def put(self, array: Array) -> Tensor:
        """A contiguous copy on the card."""
        return torch.tensor(np.ascontiguousarray(array), device=self._device)

    def zeros(self, shape: tuple[int, ...], dtype: str = "float32") -> Tensor:
        return torch.zeros(shape, dtype=getattr(torch, dtype), device=self._device)


def fetch(tensor: Tensor) -> Array:
    return tensor.cpu().numpy()


@contextmanager
def opened() -> Iterator[Gpu]:
    gpu, precision = Gpu(), torch.get_float32_matmul_precision()
    # Other code may have traded precision for speed, and the SVD would then not converge.
    torch.set_float32_matmul_precision("highest")
    try:
        yield gpu
    except torch.OutOfMemoryError:
        raise OptionError(
            "The GPU has run out of memory. Raise min_count, lower dim, or use the CPU."
        ) from None
    finally:
        torch.set_float32_matmul_precision(precision)
