"""Time wordhood beside its peers, and print a Markdown table.

Contenders alternate, with another seed each time. Times are medians, and scores are means. Where a
peer has several modes, the first round tries them all and later rounds keep the fastest.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import mean, median

from xopen import xopen

from benchmarks.jobs import JOBS

WARM_UP_TOKENS = 500_000


def prepare_texts(corpus, tokens, folder):
    """The first `tokens` of the corpus: as they are, and in lower case with letters only."""
    raw, text = folder / "raw.txt", folder / "text.txt"
    with (
        xopen(corpus, encoding="utf-8") as lines,
        xopen(raw, "w") as kept,
        xopen(text, "w") as plain,
    ):
        for line in lines:
            if tokens <= 0:
                break
            kept.write(line)
            if words := re.findall("[a-z]+", line.lower()):
                plain.write(" ".join(words) + "\n")
                tokens -= len(words)
    return {"raw": str(raw), "text": str(text)}


def installed(entry):
    found = find_spec(entry.label.split()[0].lower()) is not None
    if not found:
        print(f"Skipping {entry.label}, which is not installed.", file=sys.stderr)
    return found


def run(entry, **inputs):
    command = "-m", "benchmarks.contenders", entry.contender, json.dumps(inputs | entry.options)
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    figures = json.loads(done.stdout.splitlines()[-1])
    print(entry.label, entry.options, figures, file=sys.stderr, flush=True)
    return figures


def compare(entries, repeats, **inputs):
    runs = {}
    for seed in range(1, repeats + 1):
        for entry in entries:
            runs.setdefault(entry.label, []).append(run(entry, seed=seed, **inputs))
        peers = sorted(entries[1:], key=lambda peer: runs[peer.label][0]["seconds"])
        entries = [entries[0], *peers[:1]]
    return {entry.label: runs[entry.label] for entry in entries}


def rows(job, results):
    seconds = {label: median(run["seconds"] for run in runs) for label, runs in results.items()}
    for label, runs in results.items():
        scores = [mean(run["scores"][name] for run in runs) for name in runs[0].get("scores", ())]
        quality = [f"{score:.3f}" for score in (*scores, mean(scores))] if scores else [""] * 6
        ratio = ""
        if label == "wordhood" and len(seconds) > 1:
            ratio = f"{list(seconds.values())[-1] / seconds[label]:.1f}×"
        memory = max(run["megabytes"] for run in runs)
        yield job, label, f"{seconds[label]:.2f}", ratio, f"{memory:.0f}", *quality


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpus", help="English text, one paragraph a line; may be compressed")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--tokens", type=int, default=17_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--skip", nargs="+", default=[], help="peers to leave out, by label")
    given = parser.parse_args()
    head = [
        "Job",
        "Tool",
        "Seconds",
        "Speed-up",
        "Peak MB",
        "WS-353",
        "SimLex",
        "MEN",
        "RW",
        "Google",
        "Mean",
    ]
    print("|", " | ".join(head), "|\n|" + " --- |" * len(head))
    with tempfile.TemporaryDirectory() as folder:
        small = prepare_texts(given.corpus, WARM_UP_TOKENS, Path(tempfile.mkdtemp(dir=folder)))
        full = prepare_texts(given.corpus, given.tokens, Path(folder))
        for job in given.jobs:
            run(JOBS[job][0], seed=1, threads=given.threads, **small)  # Compiles our kernels.
            entries = [one for one in JOBS[job] if one.label not in given.skip and installed(one)]
            for row in rows(job, compare(entries, given.repeats, threads=given.threads, **full)):
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
