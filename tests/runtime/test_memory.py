"""The memory budget, and sizes past 2**24 and 2**31."""

import sys
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import python

import wordhood
from wordhood import Corpus, OptionError, arrays
from wordhood.corpus.tokenize import build
from wordhood.runtime import memory
from wordhood.runtime.using import using
from wordhood.runtime.workers import Workers
from wordhood.training import sample
from wordhood.training.cooccurrence import shards, window_counts
from wordhood.training.methods import glove
from wordhood.training.methods.registry import METHODS
from wordhood.training.options import WindowOptions
from wordhood.training.sample import Sample
from wordhood.training.vocabulary import choose_words
from wordhood.vectors.space import dense


def count(corpus, stretches=None, **settings):
    options = WindowOptions(min_count=1, subsample=0, **settings)
    stretches = np.array(stretches or [[0, corpus.tokens.size]])
    text = Sample(corpus, choose_words(corpus, options), stretches)
    with Workers(2) as workers:
        return text.vocabulary.words, window_counts.count_windows(text, options, workers).to_scipy()


@pytest.fixture
def no_room(monkeypatch):
    """Once called, all that can lie on disk does, and every load is a shard."""
    return lambda: monkeypatch.setattr(memory, "_USABLE_SHARE", 0)


@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((name, {}) for name in ("stable", "ppmi", "hpca", "tscca", "random-projection")),
        ("svd", {"replicates": 2, "subsample_mode": "dirty", "subsample": 0.01}),
        ("glove", {"epochs": 1, "window_weighting": "harmonic", "delete_rare": False}),
    ],
)
def test_same_bytes_on_disk_and_by_shard(planted, monkeypatch, no_room, method, options):
    monkeypatch.setattr(sample, "_LOAD_TOKENS", 6000)
    monkeypatch.setattr(shards, "_CELLS_AT_ONCE", 500)
    options = {"min_count": 100, **options, **({} if method == "ppmi" else {"dim": 8})}
    roomy = wordhood.train(planted, method, **options)
    no_room()
    tight = wordhood.train(planted, method, **options)
    assert dense(tight.matrix).tobytes() == dense(roomy.matrix).tobytes()
    if roomy.replicates:
        assert np.array_equal(tight.replicates.directions, roomy.replicates.directions)


@pytest.mark.skipif(sys.platform != "linux", reason="Reads the peak from /proc")
def test_a_run_stays_within_a_budget_that_a_free_run_exceeds(addresses, tmp_path):
    addresses.save(tmp_path / "corpus")
    script = (
        "import sys, wordhood\n"
        "vectors = wordhood.train(sys.argv[1], dim=40, window=30, threads=2, memory=sys.argv[2])\n"
        "print(wordhood.io.folders.checksum(vectors.matrix))\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    (free, free_peak), (tight, tight_peak) = (
        python("-c", script, tmp_path / "corpus", size).stdout.split() for size in ("8GB", "380MB")
    )
    assert tight == free
    assert int(tight_peak) * 1024 < min(380e6, 0.8 * int(free_peak) * 1024)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=9), min_size=1, max_size=30),
    st.integers(1, 4),
)
def test_shards_add_up_to_a_plain_count(sentences, window):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memory, "_USABLE_SHARE", 0)
        patch.setattr(sample, "_LOAD_TOKENS", 12)
        patch.setattr(sample, "_SPANS_AT_ONCE", 2)
        corpus = Corpus.from_tokens(sentences)
        stretches = list(pairwise(corpus.sentence_starts))
        words, counts = count(corpus, stretches, window=window, window_weighting="flat")
    expected = np.zeros(counts.shape)
    for sentence in sentences:
        for i, word in enumerate(sentence):
            for other in sentence[i + 1 : i + 1 + window]:
                expected[words.index(word), words.index(other)] += 1
    assert np.array_equal(counts.toarray(), expected + expected.T)


def test_counts_go_on_past_two_to_the_24(no_room):
    corpus, copies = Corpus.from_tokens([["a"] * 2000]), 600
    expected = copies * 2 * sum(2000 - distance for distance in range(1, 11))
    assert expected > 2**24
    for _ in ("at once", "by shard"):
        _, counts = count(corpus, [[0, 2000]] * copies, window=10, window_weighting="flat")
        assert counts[0, 0] == np.float32(expected)
        no_room()


@pytest.mark.skipif(sys.platform == "win32", reason="Needs a sparse file")
@pytest.mark.parametrize("method", ["ppmi", "sgns"])
def test_text_past_two_to_the_32_tokens_trains_as_it_would_at_the_start(planted, tmp_path, method):
    size, shift = planted.tokens.size, 2**32 + 5
    tokens = np.memmap(tmp_path / "tokens", np.int32, "w+", shape=shift + size)
    tokens[shift:] = planted.tokens
    starts = np.append(0, planted.sentence_starts + shift)
    far = replace(planted, tokens=np.asarray(tokens), sentence_starts=starts)
    options = METHODS[method].options().suited_to(10**9)
    vocabulary = choose_words(planted, options)
    with Workers(2) as workers:
        here, there = (
            METHODS[method].fit(Sample(corpus, vocabulary, np.array([span])), options, workers)
            for corpus, span in ((planted, [0, size]), (far, [shift, shift + size]))
        )
    assert np.array_equal(dense(here.matrix), dense(there.matrix))


@pytest.mark.parametrize("method", METHODS)
def test_a_job_that_cannot_fit_is_refused_before_it_starts(planted, method):
    stages = set()
    with pytest.raises(OptionError, match=r"needs about \d+ MB.*budget is 100 MB.*min_count"):
        wordhood.train(planted, method, memory="100MB", progress=lambda s, _: stages.add(s))
    assert not stages


def test_the_estimate_in_a_refusal_is_enough(cli, texts_folder, tmp_path):
    command = "train", texts_folder, "-o", tmp_path / "m", "--dim", 8, "--replicates", 2, "--memory"
    refused = cli(*command, "1MB")
    assert refused.status == 1
    assert not list(tmp_path.iterdir())
    assert cli(*command, f"{int(refused.err.split('about ')[1].split()[0]) + 1}MB").status == 0


def test_reading_stops_when_the_words_outgrow_the_budget():
    with pytest.raises(OptionError, match=r"Reading as far as document .* budget is 170 MB"):
        Corpus.from_texts([" ".join(f"w{n}" for n in range(100_000))], memory="170MB")


def test_reading_does_not_depend_on_the_size_of_pieces(monkeypatch):
    texts = ["One two. Three four five.", "", "Six. One two. Three.", "One two. Three four five."]
    monkeypatch.setattr(arrays, "_PIECE_BYTES", 24)
    monkeypatch.setattr(build, "BATCH_BYTES", 16)
    corpus = Corpus.from_texts(texts)
    assert corpus.document_starts.tolist() == [0, 2, 2, 5, 7]
    assert "4 is identical to 1" in corpus.problems[-1]


@pytest.mark.parametrize(
    ("text", "size"),
    [("6GB", 6e9), ("6g", 6e9), ("1.5 GiB", 1.5 * 2**30), ("500M", 5e8), (2_000_000_000, 2e9)],
)
def test_sizes(text, size):
    assert memory.parse_size(text) == size


@pytest.mark.parametrize("text", ["6", "lots", "-1GB", "", "inf", "nan", "1,5GB"])
def test_a_size_without_a_unit_is_refused(text):
    with pytest.raises(OptionError, match="such as 6GB"), using(memory=text):
        pass


def test_the_default_budget_heeds_the_limits_of_a_container(tmp_path):
    (tmp_path / "job" / "step").mkdir(parents=True)
    (tmp_path / "job" / "step" / "memory.max").write_text("max\n")
    (tmp_path / "job" / "memory.max").write_text("4000000000\n")
    (tmp_path / "own").write_text("3:cpu:/other\n0::/job/step\n")
    assert list(memory.group_limits(tmp_path / "own", tmp_path)) == [4_000_000_000]


def test_arrays_go_to_disk_once_the_budget_is_spent_and_give_their_room_back():
    budget, values = memory.Budget(memory.PROGRAM_BYTES + 10**6), np.arange(60_000)
    first, second = budget.keep(values), budget.keep(values)
    assert (arrays.mapping_of(first), bool(arrays.mapping_of(second))) == (None, True)
    assert np.array_equal(second, values)
    del first
    assert arrays.mapping_of(budget.keep(values)) is None


def test_jobs_that_do_not_fit_side_by_side_take_turns():
    running, most = [], []

    def job(_, own):
        with own.budget.reserve(600_000_000, own.check):
            running.append(1)
            own.wait_for(time.sleep, 0.05)
            most.append(len(running))
            running.pop()

    for size, expected in (("1GB", 1), ("4GB", 2)):
        with using(memory=size), Workers(2) as workers:
            list(workers.jobs(job, range(4), stage="", at_once=2))
        assert max(most) == expected


def test_glove_halves_a_default_rate_that_diverges(planted, monkeypatch):
    expected = wordhood.train(planted, "glove", epochs=2, learning_rate=0.075)
    train_cells = glove.train_cells
    monkeypatch.setattr(
        glove, "train_cells", lambda *given: train_cells(*given) * (1e6 if given[-1] > 0.1 else 1)
    )
    with pytest.warns(wordhood.Notice) as notices:
        found = wordhood.train(planted, "glove", epochs=2)
    assert "done at 0.075" in str(notices[-1].message)
    assert np.array_equal(found.matrix, expected.matrix)
    with pytest.raises(wordhood.TrainingError, match="Lower learning_rate"):
        wordhood.train(planted, "glove", epochs=2, learning_rate=0.2)


@pytest.mark.parametrize(("linux", "swap"), [(False, 0), (True, 4e9)])
def test_the_default_refuses_only_what_the_system_cannot_give(planted, monkeypatch, linux, swap):
    """A laptop with a browser open has little free, and makes room when asked."""
    monkeypatch.setattr(psutil, "LINUX", linux and psutil.LINUX)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1e8, total=8e9))
    monkeypatch.setattr(psutil, "swap_memory", lambda: SimpleNamespace(free=swap))
    assert len(wordhood.train(planted, dim=8))
    memory.Budget().check(3 * 10**9, "It", "Do less")
    with pytest.raises(OptionError, match=r"needs about 9\.16 GB"):
        memory.Budget().check(9 * 10**9, "It", "Do less")


def test_a_small_job_does_not_ask_the_system_for_its_memory(texts_folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "psutil", None)
    assert len(wordhood.train(texts_folder, dim=8))


def test_many_shards_do_not_run_out_of_open_files(monkeypatch, no_room):
    resource = pytest.importorskip("resource")
    limits, corpus = (
        resource.getrlimit(resource.RLIMIT_NOFILE),
        Corpus.from_tokens([["a", "b"]]),
    )
    monkeypatch.setattr(sample, "_LOAD_TOKENS", 2)
    no_room()
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))  # The default of macOS.
    try:
        assert count(corpus, [[0, 2]] * 99)[1][0, 1] == 99
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_temporary_files_keep_off_the_disk_of_the_output(tmp_path, monkeypatch):
    """It may be small, remote or synchronised."""
    mounts = tmp_path / "mounts"
    monkeypatch.setattr("wordhood.runtime.work_folder._MOUNTS", mounts)
    for kind, expected in (("ext4", None), ("tmpfs", tmp_path)):
        mounts.write_text(f"/dev/a / ext4 rw 0 0\nnone {tempfile.gettempdir()} {kind} rw 0 0\n")
        with using(tmp_path / "model"):
            assert arrays.SCRATCH_FOLDER.get() == expected
