"""Lets any number of threads share rounds of work, each round in two phases.

Threads claim tasks one at a time, so none waits for another unless that one is in the middle of a
task. A thread that has waited a while sleeps, which frees its core for the one that it waits for.
"""

import time
from collections.abc import Callable

import numpy as np

from wordhood._native.intrinsics import atomic_increment, atomic_load, atomic_replace
from wordhood._native.kernel import kernel
from wordhood.arrays import Array, aligned_zeros
from wordhood.runtime.workers import Workers

FINISHED, WAITING = -1, -2

# Places in the shared array of counters. The first two have a cache line each.
_CLAIMED, _DONE, _FIRST_PHASE, _PER_ROUND, _TASKS = 0, 16, 32, 33, 34
_PATIENCE = 400_000
_NAP_SECONDS = 5e-5


def run_rounds(
    work: Callable[[Array, int], bool], rounds: int, phases: tuple[int, int], workers: Workers
) -> None:
    """Call `work(counters, thread)` on each thread until all tasks of all rounds are done.

    `phases` are the numbers of tasks in a round. `work` should `claim` and `complete` tasks for as
    long as it gets them, and return whether all are finished.
    """
    counters = aligned_zeros((_TASKS + 1,), np.int64)
    counters[_FIRST_PHASE:] = phases[0], sum(phases), rounds * sum(phases)

    def take_part(thread: int) -> None:
        while not work(counters, thread):
            workers.check()
            time.sleep(_NAP_SECONDS)

    workers.run(take_part, range(min(workers.threads, max(phases))))


@kernel
def claim(counters: Array) -> tuple[int, int]:
    """Take the next task. Returns (round, task), or `FINISHED` or `WAITING` for the round."""
    while True:
        ticket = atomic_load(counters, _CLAIMED)
        if ticket >= counters[_TASKS]:
            return FINISHED, 0
        number, task = divmod(ticket, counters[_PER_ROUND])
        phase_start = (
            ticket - task + (counters[_FIRST_PHASE] if task >= counters[_FIRST_PHASE] else 0)
        )
        spins = 0
        while atomic_load(counters, _DONE) < phase_start:
            spins += 1
            if spins > _PATIENCE:
                return WAITING, 0
        if atomic_replace(counters, _CLAIMED, ticket, ticket + 1):
            return number, task


@kernel
def complete(counters: Array) -> None:
    atomic_increment(counters, _DONE)
