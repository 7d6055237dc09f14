"""What a result depends on besides its input and options."""

import platform
import sys

VERSION = "0.2.0"


def software(*libraries: str) -> dict[str, str]:
    """Versions of wordhood, Python and those of `libraries` that took part."""
    used = {name: sys.modules[name].__version__ for name in libraries if name in sys.modules}
    basics = {"wordhood": VERSION, "python": platform.python_version()}
    return basics | used | {"machine": platform.machine()}
