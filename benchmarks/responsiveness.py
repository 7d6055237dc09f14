"""Whole-process times: a query, training beside a busy core, and Ctrl-C.

Run `python -m benchmarks.responsiveness CORPUS` on a prepared corpus, on a machine with two cores.
"""

import argparse
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from statistics import median


def command(*arguments):
    return [sys.executable, "-m", "wordhood", *map(str, arguments)]


def seconds(*arguments, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(command(*arguments), check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return median(times)


@contextmanager
def busy_core():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def seconds_to_stop(arguments, after):
    with subprocess.Popen(command(*arguments), stderr=subprocess.DEVNULL) as process:
        time.sleep(after)
        start = time.perf_counter()
        # Handled as Ctrl-C is, and not ignored by background jobs.
        process.send_signal(signal.SIGTERM)
    return time.perf_counter() - start


def measure(corpus, model, repeats, delays):
    train = "train", corpus, "-o", model, "--overwrite"
    for method in ("sgns", "svd"):
        alone = seconds(*train, "--method", method, "--threads", 1, repeats=repeats)
        with busy_core():
            crowded = seconds(*train, "--method", method, "--threads", 2, repeats=repeats)
        stop = max(seconds_to_stop([*train, "--method", method], after) for after in delays)
        print(f"{method}: {alone:.1f} s on one thread, {crowded:.1f} s on two beside a busy core")
        print(f"{method}: stops within {stop:.2f} s", flush=True)
    print(f"neighbors: {seconds('neighbors', model, 'freedom', repeats=3 * repeats):.2f} s")
    replicated = seconds(*train, "--method", "svd", "--replicates", 20, repeats=1)
    print(f"svd with 20 replicates: {replicated:.0f} s")
    print(
        f"neighbors with them: {seconds('neighbors', model, 'freedom', repeats=3 * repeats):.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--stop-after", type=float, nargs="+", default=[1, 2, 3, 4, 5], help="seconds"
    )
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(given.corpus, f"{folder}/model", given.repeats, given.stop_after)


if __name__ == "__main__":
    main()
