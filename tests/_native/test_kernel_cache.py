"""The cache of compiled kernels, on a tiny package that each test imports afresh."""

import importlib
import re
import shutil
import sys
from pathlib import Path

import numba
import pytest
from support import python

import wordhood

SOURCES = {
    "constants": "import numpy as np\n"
    "from typing import NamedTuple\n"
    "STEP, SCALE, TABLE, BASE, INNER = 1, 10, np.array([100]), 500, 10_000\n"
    "Pair = NamedTuple('Pair', [('used', int), ('unused', int)])\n",
    "helpers": "from wordhood._native.kernel import kernel\n"
    "from tiny.constants import INNER\n"
    "@kernel\n"
    "def inner(): return INNER\n",
    "main": "from wordhood._native.kernel import kernel\n"
    "from tiny import constants\n"
    "from tiny.constants import BASE, STEP, TABLE, Pair\n"
    "from tiny.helpers import inner\n"
    "@kernel\n"
    "def total(pair): return STEP + constants.SCALE + TABLE[0] + DERIVED + inner() + pair.used\n"
    "DERIVED = 2 * BASE\n"
    "def run(): return total(Pair(used=100_000, unused=0))\n",
}
TOTAL = 111_111


@pytest.fixture
def package(tmp_path, monkeypatch):
    (tmp_path / "tiny").mkdir()
    for name, source in SOURCES.items():
        (tmp_path / "tiny" / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    yield tmp_path / "tiny"
    forget()


def forget():
    for name in [name for name in sys.modules if name.partition(".")[0] == "tiny"]:
        del sys.modules[name]


def run():
    """The kernel's result, and whether it came from the cache."""
    forget()
    main = importlib.import_module("tiny.main")
    return main.run(), bool(main.total.stats.cache_hits)


def test_another_process_finds_the_kernel(package):
    assert run() == (TOTAL, False)
    script = "from tiny.main import *; print(run(), len(total.stats.cache_hits))"
    done = python("-c", script, cwd=package.parent, env={"NUMBA_CACHE_DIR": ""})
    assert done.stdout.split() == [str(TOTAL), "1"], done.stderr


@pytest.mark.parametrize(
    ("module", "old", "new", "expected"),
    [
        ("constants", "= 1,", "= 2,", 111_112),
        ("constants", " 10,", " 20,", 111_121),
        ("constants", "[100]", "[200]", 111_211),
        ("constants", "500", "1000", 112_111),
        ("constants", "10_000", "20_000", 121_111),
        ("helpers", "return INNER", "return 3 * INNER", 131_111),
        ("constants", "('used', int), ('unused', int)", "('unused', int), ('used', int)", TOTAL),
    ],
    ids=["imported", "attribute", "array", "derived", "of a callee", "callee", "field order"],
)
def test_a_change_in_another_file_compiles_again(package, module, old, new, expected):
    run()
    assert run() == (TOTAL, True)
    (package / f"{module}.py").write_text(SOURCES[module].replace(old, new))
    assert run() == (expected, False)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-1] + b"?",
        lambda data: data[:500] + bytes(500) + data[1000:],
    ],
    ids=["empty", "cut short", "altered", "zeroed"],
)
def test_a_damaged_file_is_a_miss_and_is_replaced(package, damage):
    run()
    for file in (package / "__pycache__").iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert [run(), run()] == [(TOTAL, False), (TOTAL, True)]


def test_a_file_that_can_be_neither_read_nor_replaced_is_a_miss(package):
    run()
    files = sorted((package / "__pycache__").iterdir())
    for file in files:  # Permissions would not stop root.
        file.unlink()
        file.mkdir()
    assert run() == (TOTAL, False)
    assert sorted((package / "__pycache__").iterdir()) == files


def test_a_folder_that_is_lost_after_the_import_is_a_miss(package):
    main = importlib.import_module("tiny.main")
    shutil.rmtree(package / "__pycache__")
    (package / "__pycache__").touch()
    assert main.run() == TOTAL


@pytest.mark.skipif(sys.platform == "win32", reason="Needs a limit on the size of files")
def test_a_full_disk_is_a_miss_and_leaves_nothing(package):
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))\n"
        "from tiny.main import run; print(run())"
    )
    done = python("-B", "-c", script, cwd=package.parent, env={"NUMBA_CACHE_DIR": ""})
    assert (done.stdout.split(), done.stderr) == ([str(TOTAL)], "")
    assert not list((package / "__pycache__").iterdir())


@pytest.mark.parametrize(
    ("pattern", "place"),
    [
        (r"numba\.core|numba import .*\bcore\b|_nrt|\w\._cache\b", "_native/numba_internals.py"),
        # The cache key covers an intrinsic only by the source of this folder.
        (r"numba\.extending|llvmlite import", "_native/"),
    ],
)
def test_numbas_inner_parts_are_used_in_one_place(pattern, place):
    source = Path(wordhood.__file__).parent
    users = [path for path in source.rglob("*.py") if re.search(pattern, path.read_text("utf-8"))]
    assert users
    assert all(path.relative_to(source).as_posix().startswith(place) for path in users), users
