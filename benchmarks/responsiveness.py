"""Whole-process times: a query, training beside a busy core, and Ctrl-C.

Run `python -m benchmarks.responsiveness CORPUS` on a prepared corpus, on a machine with two cores.
"""

import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from statistics import median


def command(*arguments):
    return [sys.executable, "-m", "wordhood", *map(str, arguments)]


def seconds(*arguments, repeats=3):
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
        process.send_signal(
            signal.SIGTERM
        )  # Handled as Ctrl-C is, and not ignored by background jobs.
    return time.perf_counter() - start


def main(corpus, model):
    train = "train", corpus, "-o", model, "--overwrite"
    for method in ("sgns", "svd"):
        alone = seconds(*train, "--method", method, "--threads", 1)
        with busy_core():
            crowded = seconds(*train, "--method", method, "--threads", 2)
        stop = max(
            seconds_to_stop([*train, "--method", method], after) for after in (1, 2, 3, 4, 5)
        )
        print(f"{method}: {alone:.1f} s on one thread, {crowded:.1f} s on two beside a busy core")
        print(f"{method}: stops within {stop:.2f} s", flush=True)
    print(f"neighbors: {seconds('neighbors', model, 'freedom', repeats=9):.2f} s")
    print(f"svd with 20 replicates: {seconds(*train, '--replicates', 20, repeats=1):.0f} s")
    print(f"neighbors with them: {seconds('neighbors', model, 'freedom', repeats=9):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], f"{folder}/model")
