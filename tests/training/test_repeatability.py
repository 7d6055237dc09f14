import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import python
from threadpoolctl import threadpool_info

import wordhood
from wordhood.training.methods.registry import METHODS
from wordhood.vectors.space import dense

SMALL = {"dim": 24, "min_count": 20}


def train_bytes(corpus, method, **options):
    vectors = wordhood.train(corpus, method, **options)
    replicates = vectors.replicates.directions.tobytes() if vectors.replicates else b""
    return dense(vectors.matrix).tobytes() + replicates


@pytest.mark.parametrize("method", METHODS)
def test_same_bytes_on_any_number_of_threads(addresses, method):
    brief = {"epochs": 1} if "epochs" in METHODS[method].options.names() else {}
    brief |= {"min_count": 20} if method == "ppmi" else SMALL
    runs = {train_bytes(addresses, method, threads=n, replicates=2, **brief) for n in (1, 2, 7)}
    assert len(runs) == 1


def test_another_seed_gives_other_bytes(planted):
    assert train_bytes(planted, "sgns", seed=1) != train_bytes(planted, "sgns", seed=2)


@pytest.mark.parametrize(
    ("method", "env"),
    [
        *(
            (name, {"NUMBA_CPU_NAME": "generic"})
            for name in ("sgns", "cbow", "fasttext", "glove", "cw")
        ),
        ("stable", {"OPENBLAS_NUM_THREADS": "1"}),
        ("svd", {"OPENBLAS_NUM_THREADS": "1"}),
    ],
)
def test_same_stored_bytes_in_another_setting(texts_folder, tmp_path, method, env):
    for name, settings in (("here", {}), ("there", env)):
        arguments = "train", texts_folder, "-o", tmp_path / name, "--method", method
        arguments += ("--epochs", 1, "--subsample-mode", "dirty") * ("NUMBA_CPU_NAME" in env)
        done = python("-m", "wordhood", *arguments, "--dim", 120, "--subsample", 0.01, env=settings)
        assert done.returncode == 0, done.stderr
    for file in (tmp_path / "here").iterdir():
        assert file.read_bytes() == (tmp_path / "there" / file.name).read_bytes()


def test_several_threads_can_train_at_once_and_leave_blas_as_it_was(addresses):
    jobs = [("svd", SMALL), ("sgns", SMALL | {"epochs": 1})] * 2
    before = threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda job: train_bytes(addresses, job[0], **job[1]), jobs))
    assert (
        together == [train_bytes(addresses, method, **options) for method, options in jobs[:2]] * 2
    )
    assert threadpool_info()[: len(before)] == before


@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_worker_processes_can_train_after_their_parent_has(planted, start):
    jobs = [(planted, method) for method in ("svd", "sgns")]
    expected = [wordhood.train(*job, dim=8).matrix.tobytes() for job in jobs]
    with multiprocessing.get_context(start).Pool(2) as pool:
        pending = [pool.apply_async(wordhood.train, job, {"dim": 8}) for job in jobs]
        assert [result.get(120).matrix.tobytes() for result in pending] == expected


def test_an_opened_model_can_be_sent_to_another_process(model, model_folder):
    sent = pickle.loads(pickle.dumps(wordhood.load(model_folder)))
    assert sent.neighbors("a1") == model.neighbors("a1")
