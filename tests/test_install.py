import os
import sys
import zipfile
from pathlib import Path

import pytest
from support import python


@pytest.mark.skipif(sys.platform == "win32", reason="Relies on POSIX cache folders")
def test_a_wheel_runs_the_main_job_from_a_folder_that_it_cannot_write_to(texts_folder, tmp_path):
    root = Path(__file__).parents[1]
    built = python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=root)
    assert built.returncode == 0, built.stderr
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    assert (site / "wordhood" / "py.typed").exists()
    # Permissions do not stop root, but a file in the place of each cache folder does.
    for package in list(site.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    before = sorted(site.rglob("*"))
    env = {
        "PYTHONPATH": os.fspath(site),
        "HOME": os.fspath(tmp_path),
        "XDG_CACHE_HOME": os.fspath(tmp_path / "cache"),
    }

    def wordhood(*arguments):
        done = python("-m", "wordhood", *arguments, env=env, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done

    assert (
        "Compiling"
        in wordhood("train", texts_folder, "-o", "m", "--dim", 8, "--replicates", 2).stderr
    )
    assert "Compiling" not in wordhood("prepare", texts_folder, "-o", "c").stderr
    assert "support" in wordhood("neighbors", "m", "a1").stdout
    assert sorted(site.rglob("*")) == before
