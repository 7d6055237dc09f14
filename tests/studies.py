"""One small study with planted effects and markup in its texts, shared by several test files."""

import csv
import functools
import html
import re

import numpy as np
from support import planted_texts

import wordhood
from wordhood.io.folders import manifest_bytes, read_manifest, stored_kind

MARKUP = "<img/src=x/onerror=alert(1)>"
TITLE = "<script>alert('title')</script> & co"
SOURCE = "</summary><b>Smith</b>"
WORDS = ["a0", "drifter", MARKUP]


def write_texts(folder):
    """`drifter` moves from class a to b in 1920. `slogan` is a c for one party and a d for the
    other. `MARKUP` and `constructor` are words of class e that stand together.
    """
    generator, rows = np.random.default_rng(0), []
    (folder / "texts").mkdir()
    for number, text in enumerate(planted_texts(sentences=120, members=12)):
        year, party = 1900 + number, ["Left", "Right"][number % 2]
        extra = {"ab"[year >= 1920]: ["drifter"], "cd"[number % 2]: ["slogan"]}
        extra["e"] = [f"{MARKUP} constructor", "constructor"]
        sentences = [sentence.split() for sentence in text.split(".")[:-1]]
        for words in sentences:
            for word in extra.get(min(words)[0], ()):
                if generator.random() < 0.5:
                    words.insert(generator.integers(len(words)), word)
        (folder / "texts" / f"{year}.txt").write_text("\n".join(map(" ".join, sentences)))
        rows.append([f"{year}.txt", year, party, SOURCE])
    with (folder / "sheet.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["file", "year", "party", "author"], *rows])
    ratings = [
        f"{c}{n},{i + 1},{(i * 2) % 5},{n % 3}" for i, c in enumerate("abcdef") for n in range(12)
    ]
    (folder / "rated.csv").write_text("\n".join(["word,valence,arousal,dominance", *ratings]))


def settings(folder):
    return {
        "metadata": folder / "sheet.csv",
        "tokenized": True,
        "lexicon": folder / "rated.csv",
        "words": WORDS,
        "title": TITLE,
        "credit": "Simulated & planted",
        "groups": "party",
        "period": 10,
        "dim": 8,
        "replicates": 5,
        "benchmarks": False,
        "progress": False,
    }


@functools.cache
def shared_study(base):
    folder = base / "planted-study"
    folder.mkdir()
    write_texts(folder)
    return wordhood.run_study(folder / "texts", folder / "study", **settings(folder))


def reseal(folder, change):
    """Edit a manifest as someone who covers their tracks would."""
    manifest = read_manifest(folder, kind := stored_kind(folder))
    change(manifest)
    (folder / "manifest.json").write_bytes(manifest_bytes(kind, manifest, manifest.pop("files")))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def linked_from(page):
    return set(map(html.unescape, re.findall(r'(?:href|src|srcset)="([^"#][^"]*)"', page)))
