"""What must be the same for results to repeat byte for byte."""

import platform
from functools import cache
from importlib.metadata import version

from wordhood.core.provenance import software

_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "regex", "altair", "vl-convert-python")


@cache
def machine() -> dict[str, str]:
    """The kind of computer and the versions of the libraries. Nothing that names the computer."""
    from llvmlite.binding import get_host_cpu_name

    kind = {"system": platform.system(), "processor": get_host_cpu_name()}
    return software() | kind | {name: version(name) for name in _LIBRARIES}
