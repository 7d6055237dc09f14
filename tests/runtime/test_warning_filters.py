import ast
from pathlib import Path

import wordhood

SOURCE = Path(wordhood.__file__).parent


def test_only_the_command_line_swaps_the_warning_filters():
    """They belong to the process, so a thread that restores its copy can mute all later notices."""
    users = {
        path.relative_to(SOURCE).as_posix()
        for path in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if "catch_warnings" in (getattr(node, "attr", None), getattr(node, "name", None))
    }
    assert users == {"cli/main.py"}
