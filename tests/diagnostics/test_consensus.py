import numpy as np
import pytest
from support import nearest, overlap, unit
from test_reliability import TRUTH, run

import wordhood
from wordhood import Notice, OptionError


def test_a_consensus_recovers_the_space_that_its_runs_share():
    runs = [run(seed) for seed in range(20)]
    one, other = wordhood.consensus(runs[:10]), wordhood.consensus(runs[10:])
    single = 1 - overlap(nearest(runs[0].matrix), nearest(runs[10].matrix))
    assert 1 - overlap(nearest(one.matrix), nearest(other.matrix)) < single / 2
    assert np.abs(one.matrix @ one.matrix.T - unit(TRUTH) @ unit(TRUTH).T).mean() < 0.035
    assert wordhood.consensus(runs[:10], threads=1).matrix.tobytes() == one.matrix.tobytes()


def test_a_consensus_averages_a_word_over_the_runs_that_have_it():
    part = run(2, noise=0).select(range(299, 49, -1))
    merged = wordhood.consensus([run(1, noise=0), part])
    assert merged.matrix @ merged.matrix.T == pytest.approx(unit(TRUTH) @ unit(TRUTH).T, abs=1e-4)
    with pytest.warns(Notice, match="Left out 50 words"):
        wordhood.consensus([part, run(1)])


def test_a_consensus_of_replicates_is_stored_and_claims_no_reliability(cli, model_folder, tmp_path):
    assert (
        cli("consensus", model_folder, "-o", tmp_path / "m", "--json").rows[0]["consensus_of"] == 7
    )
    rows = cli("neighbors", tmp_path / "m", "A1", "--json").rows
    assert {(row["word"][0], row["verdict"]) for row in rows} == {("a", "unmeasured")}
    assert "single model" in cli("consensus", tmp_path / "m", "-o", tmp_path / "n").err
    with pytest.raises(OptionError, match="dimensions"):
        wordhood.consensus([run(0), model_folder])
