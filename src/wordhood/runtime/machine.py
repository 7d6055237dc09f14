"""What must be the same for results to repeat byte for byte."""

import platform
from functools import cache
from importlib.metadata import version

import numpy as np

from wordhood.version import software

_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "regex", "altair", "vl-convert-python")


@cache
def machine() -> dict[str, str]:
    """The kind of computer and the versions of the libraries. Nothing that names the computer."""
    from llvmlite.binding import get_host_cpu_name
    from numba import config
    from threadpoolctl import threadpool_info

    # Each library chooses its own instructions, and can be told to choose others.
    kernels = {library.get("architecture") for library in threadpool_info()} - {None}
    kind = {
        "system": platform.system(),
        "processor": config.CPU_NAME or get_host_cpu_name(),
        "blas": " ".join(sorted(kernels)),
        "instructions": " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", ())),
    }
    return software() | kind | {name: version(name) for name in _LIBRARIES}
