"""Time every command, its library call and every explorer page on one set of texts.

    python -m benchmarks.commands TEXTS WORD WORD WORD [--prepare=--historical] [--cold] [--gensim]

TEXTS is one plain file, which is cut into 40 dated parts, or texts with the columns year and
genre. Each command runs once in a process of its own. `--cold` gives each an empty compile cache.
"""

import argparse
import http.client
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from statistics import median
from urllib.parse import quote

import numpy as np

from benchmarks.explorer import fetch, serving

SETTINGS = {
    "narrow": "--window 2 --dim 50",
    "wide": "--window 10 --dim 500",
}
"""Settings that nothing was tuned for."""

COMMANDS = """
prepare {texts} {prepare} -o corpus
info corpus
quote corpus {a} --near {b}
phrases corpus
train corpus -o wide --method svd {wide}
train corpus -o sgns-wide --method sgns {wide} --negative 15 --epochs 1
train corpus -o sgns --method sgns {narrow}
train corpus -o glove --method glove {narrow}
study corpus -o study --method svd {narrow} --replicates 10 --period 50 --words {a}
neighbors study {a}
similarity study {a} {b}
analogy wide {a} {b} {c}
odd-one-out wide {a} {b} {c}
embed wide '{a} {b}' '{b} {c}' --compare
postprocess wide -o weighted --eigenvalue-weight 0.5
convert wide wide.bin
reliability study
survival wide {a} --against sgns
consensus sgns glove -o consensus
audit sgns
mend sgns -o mended --remedy center
evaluate wide sgns
sweep corpus --method svd {narrow} --eigenvalue-weight 0,0.5,1
survey wide sgns -o survey
change corpus -o change --period 50 --dim 50
history change {a}
compare-periods sgns glove
contrast corpus {a} --by genre
axis study {a} --low {b} --high {c}
verify study
explore study --export site
"""
PAGES = """
word?q={a} passages?q={a}&near={b} changes contrast?q={a}&by=genre compare?q={a}
analogy?a={a}&b={b}&c={c} audit report
"""
# The command's own module is imported before the inner clock starts.
TIMED = """
import importlib, os, sys, time
from wordhood.cli.main import COMMANDS, run
importlib.import_module("wordhood.cli.commands." + COMMANDS[sys.argv[1]])
start = time.perf_counter()
status = run(sys.argv[1:])
print("\\n", time.perf_counter() - start, flush=True)
os._exit(status)
"""
GENSIM = """
import sys
from gensim.models import Word2Vec
from gensim.utils import simple_preprocess
Word2Vec(list(map(simple_preprocess, open(sys.argv[1], encoding="utf-8"))), sg=1).save("gensim")
"""


def process(*arguments, cache=None):
    """Seconds, peak gigabytes and standard output."""
    environment = os.environ | ({"NUMBA_CACHE_DIR": cache} if cache else {})
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *arguments], stdout=out, stderr=err, env=environment
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        if status:
            raise RuntimeError(err.read().decode()[-300:])
        return seconds, usage.ru_maxrss * 1024 / 1e9, out.read()


def in_parts(path):
    parts = np.array_split(np.array(path.read_text("utf-8-sig").splitlines(), object), 40)
    rows = (
        {"text": "\n".join(part), "year": 1800 + number * 5 // 2, "genre": "ab"[number % 2]}
        for number, part in enumerate(parts)
    )
    Path("parts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return "parts.jsonl"


def time_commands(names, cold):
    """Returns how many failed."""
    failures = 0
    print("| Command | Process, s | Call, s | GB |\n| --- | --- | --- | --- |")
    for line in COMMANDS.format(**names).strip().splitlines():
        with tempfile.TemporaryDirectory() as cache:
            try:
                whole, memory, out = process("-c", TIMED, *shlex.split(line), cache=cold and cache)
            except RuntimeError as error:
                print(f"| {line} | failed: {error} |", flush=True)
                failures += 1
                continue
        print(f"| {line} | {whole:.2f} | {float(out.split()[-1]):.2f} | {memory:.2f} |", flush=True)
    return failures


def time_pages(words):
    with serving("study") as port:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        for address in PAGES.format(**{key: quote(word) for key, word in words.items()}).split():
            status, _, milliseconds = fetch(connection, address)
            print(f"| /{address.partition('?')[0]} ({status}) | | {milliseconds / 1000:.3f} | |")


def time_beside_gensim(path):
    """Whole processes, each at its own defaults."""
    train = "-m", "wordhood", "train", str(path), "-o", "small", "--overwrite", "--method"
    jobs = {"gensim": ("-c", GENSIM, str(path)), "sgns": (*train, "sgns"), "svd": (*train, "svd")}
    rounds = [[process(*job)[0] for job in jobs.values()] for _ in range(5)]
    for name, times in zip(jobs, zip(*rounds, strict=True), strict=True):
        print(f"{name}: {median(times):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=lambda text: Path(text).resolve())
    parser.add_argument("words", nargs=3)
    parser.add_argument("--prepare", default="", help="flags for prepare")
    parser.add_argument("--cold", action="store_true")
    parser.add_argument("--gensim", action="store_true", help="only train, beside gensim")
    given = parser.parse_args()
    words = dict(zip("abc", given.words, strict=True))
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if given.gensim:
            time_beside_gensim(given.texts)
            return
        texts = (
            in_parts(given.texts) if given.texts.suffix == ".txt" else shlex.quote(str(given.texts))
        )
        names = {"texts": texts, "prepare": given.prepare, **SETTINGS, **words}
        failures = time_commands(names, given.cold)
        time_pages(words)
    if failures:
        sys.exit(f"{failures} of the commands failed.")


if __name__ == "__main__":
    main()
