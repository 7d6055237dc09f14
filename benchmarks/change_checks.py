"""Does the test for change keep its false alarms under control, and still find real change?

Run `python -m benchmarks.change_checks CORPUS CHECK...`, on a prepared corpus with a year column.

  shuffled   Shuffle the dates among the default periods.
  uneven     Deal the documents into two periods, one five times the other.
  units      Shuffle as --unit does.
  rarer      In two random halves, keep only a fifth of some words' later occurrences.
  planted    In two random halves, give each of 20 words half of another word's later occurrences.
"""

import argparse
from dataclasses import replace
from itertools import pairwise

import numpy as np

import wordhood
from wordhood.change.contexts import Contexts, fit_space
from wordhood.change.options import ChangeOptions
from wordhood.change.periods import split_periods, splits
from wordhood.change.permutation.design import Design
from wordhood.change.permutation.observations import Observations
from wordhood.change.permutation.significance import FIRST_ROUND, permutation_test, second_round
from wordhood.change.permutation.statistic import Evidence
from wordhood.change.windows import Uses
from wordhood.corpus.units import document_stretches
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.workers import Workers
from wordhood.stats import false_discovery_rates

OPTIONS = ChangeOptions()
FREQUENCY_BANDS = [40, 100, 300, 1000, 10_000]
PLANTED, OCCURRENCES, DOCUMENTS = 20, 200, 20


def embed(corpus, workers):
    model = fit_space(corpus, OPTIONS, OPTIONS.min_count, workers)
    return Contexts(corpus, model, OPTIONS.window, workers)


def p_values(contexts, words, design, labellings, workers):
    """(labellings, words), in the two rounds that `measure_change` makes."""
    p = one_round(contexts, words, design, labellings, FIRST_ROUND, workers)
    for labels, own in zip(labellings, p, strict=True):
        again, most = second_round(own, OPTIONS.permutations)
        if again.size:
            own[again] = one_round(contexts, words[again], design, [labels], most, workers)[0]
    return p


def one_round(contexts, words, design, labellings, most, workers):
    """Contexts do not depend on dates, so each word is embedded once for all labellings."""
    contrasts, options = splits(design.labels.max() + 1), replace(OPTIONS, permutations=most)

    def test(word):
        observed = Observations(contexts.uses(word), design)
        if not observed.blocks.size:
            return [np.nan] * len(labellings)
        name, evidence = contexts.corpus.words[word], Evidence.of(observed)
        outcomes = (
            permutation_test(observed, labels[observed.blocks], contrasts, options, name, evidence)
            for labels in labellings
        )
        return [outcome.p if outcome else np.nan for outcome in outcomes]

    return np.array(workers.run(test, words)).T


def testable(corpus):
    return np.flatnonzero(corpus.counts >= OPTIONS.min_count)


def token_documents(corpus):
    return np.arange(len(corpus)).repeat(np.diff(document_stretches(corpus)).ravel())


def bands(contexts, words):
    """Burstiness is the number of documents that chance would give a word, over its real one."""
    corpus = contexts.corpus
    counts, shares = corpus.counts[words], np.bincount(token_documents(corpus)) / corpus.tokens.size
    expected = np.array([-np.expm1(-count * shares).sum() for count in counts])
    burstiness = expected / [max(contexts.uses(word).documents.size, 1) for word in words]
    for low, high in pairwise([*FREQUENCY_BANDS, np.inf]):
        yield f"count from {low}", (low <= counts) & (counts < high)
    for number, part in enumerate(np.array_split(np.argsort(burstiness), 5), 1):
        yield f"burstiness fifth {number}", np.isin(np.arange(words.size), part)


def null_check(corpus, check, given, generator, workers):
    labels = split_periods(corpus, "year", OPTIONS).numbers
    if check == "uneven":
        labels = (np.arange(len(corpus)) % 6 > 0).astype(int)
    design = Design.of(corpus, labels, "year", given.unit if check == "units" else None)
    contexts, words = embed(corpus, workers), testable(corpus)
    words = words[corpus.counts[words] >= given.from_count]
    labellings = [design.shuffled(generator) for _ in range(given.shuffles)]
    p = p_values(contexts, words, design, labellings, workers)
    tested = ~np.isnan(p)
    shares = {
        name: (p[:, inside] < 0.05).sum() / tested[:, inside].sum()
        for name, inside in bands(contexts, words)
        if tested[:, inside].any()
    }
    flagging = sum((false_discovery_rates(row) < 0.05).any() for row in p)
    print(f"{check}: {tested.sum(axis=1).mean():,.0f} words tested")
    print("  p < 0.05:", ", ".join(f"{name} {share:.1%}" for name, share in shares.items()))
    for level in (1e-2, 1e-3, 1e-4, 1e-5):
        print(f"  p < {level:g}: {(p < level).sum()}, against {level * tested.sum():.0f} expected")
    print(f"  {flagging} of {len(p)} shuffles flag any word at q < 0.05")


def halves(corpus, generator):
    labels = generator.permutation(np.arange(len(corpus)) % 2)
    return Design.of(corpus, labels, "year", None), labels[token_documents(corpus)] == 1


def with_tokens(corpus, tokens):
    return replace(corpus, tokens=tokens, counts=np.bincount(tokens, minlength=len(corpus.words)))


def rarer_check(corpus, given, generator, workers):
    original, p = embed(corpus, workers), []
    for _ in range(given.repeats):
        design, is_late = halves(corpus, generator)
        common = np.flatnonzero(corpus.counts >= OCCURRENCES)
        words = generator.choice(common, min(common.size, 300), replace=False)
        gone = is_late & np.isin(corpus.tokens, words) & (generator.random(is_late.size) < 0.8)
        thinned = _Thinned(original, gone)
        p.append(p_values(thinned, words, design, [design.labels], workers)[0])
    tested = np.array(p)[~np.isnan(p)]
    flagged = sum((false_discovery_rates(row) < 0.05).sum() for row in p)
    print(f"rarer: of {tested.size:,} words, {np.mean(tested < 0.05):.1%} have p < 0.05,")
    print(f"  {np.mean(tested < 0.005):.2%} have p < 0.005, and {flagged} are flagged")


class _Thinned:
    """Hides occurrences from their own word only, since deleting them would change other words."""

    def __init__(self, contexts, gone):
        self.corpus, self._contexts, self._gone = contexts.corpus, contexts, gone
        self._documents = token_documents(self.corpus)

    def uses(self, word):
        tokens, vectors = self._contexts.occurrences(word)
        kept = ~self._gone[tokens]
        documents, firsts, counts = np.unique(
            self._documents[tokens[kept]], return_index=True, return_counts=True
        )
        return Uses(documents, counts, np.add.reduceat(vectors[kept], firsts))


def well_attested(corpus, is_late):
    documents, enough = token_documents(corpus), True
    for side in (is_late, ~is_late):
        tokens = corpus.tokens[side]
        pairs = np.unique(tokens.astype(np.int64) * len(corpus) + documents[side])
        enough &= np.bincount(tokens, minlength=len(corpus.words)) >= OCCURRENCES
        enough &= np.bincount(pairs // len(corpus), minlength=len(corpus.words)) >= DOCUMENTS
    return np.flatnonzero(enough)


def choose_pairs(corpus, model, words, generator):
    """Random targets. The donor is the closest in frequency among the less similar half."""
    vectors = model.matrix[[model.index[corpus.words[word]] for word in words]]
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    counts, free, pairs = corpus.counts[words], np.ones(words.size, bool), []
    for target in generator.permutation(words.size):
        cosines, gaps = vectors @ vectors[target], np.abs(np.log(counts / counts[target]))
        gaps[~free | (cosines > np.median(cosines))] = np.inf
        if free[target] and gaps.min() < 0.1 and len(pairs) < PLANTED:
            free[[target, gaps.argmin()]] = False
            pairs.append(words[[target, gaps.argmin()]])
    if not pairs:
        raise SystemExit("The corpus has no two common words of about the same frequency.")
    return np.array(pairs)


def planted_check(corpus, given, generator, workers):
    model = fit_space(corpus, OPTIONS, OPTIONS.min_count, workers)
    planted = found = false = false_donors = touched = 0
    base_rates = []
    for _ in range(given.repeats):
        design, is_late = halves(corpus, generator)
        pairs = choose_pairs(corpus, model, well_attested(corpus, is_late), generator)
        tokens = corpus.tokens.copy()
        for target, donor in pairs:
            late = np.flatnonzero((corpus.tokens == donor) & is_late)
            tokens[generator.permutation(late)[: late.size // 2]] = target
        changed = with_tokens(corpus, tokens)
        words = testable(changed)
        p = p_values(embed(changed, workers), words, design, [design.labels], workers)[0]
        flagged = words[false_discovery_rates(p) < 0.05]
        hits = np.isin(flagged, pairs[:, 0]).sum()
        planted, found, false = planted + len(pairs), found + hits, false + flagged.size - hits
        false_donors += np.isin(flagged, pairs[:, 1]).sum()
        beside = share_beside(changed, tokens != corpus.tokens, is_late) >= 0.01
        touched += beside[np.setdiff1d(flagged, pairs[:, 0])].sum()
        base_rates.append(beside[words].mean())
    print(f"planted: found {found} of {planted} ({found / planted:.0%}); {false} other words")
    print(f"  flagged ({false / max(found + false, 1):.1%}), {false_donors} of them donors")
    print(f"  {touched} of them stand beside a replaced word in 1% or more of their later uses,")
    print(f"  as do {np.mean(base_rates):.1%} of all tested words")


def share_beside(corpus, replaced, is_late):
    """For each word, the share of its later occurrences that are next to a replaced token."""
    size, beside = len(corpus.words), np.roll(replaced, 1) | np.roll(replaced, -1)
    later = np.bincount(corpus.tokens[is_late], minlength=size)
    return np.bincount(corpus.tokens[beside], minlength=size) / np.maximum(later, 1)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument(
        "checks", nargs="+", choices=["shuffled", "uneven", "units", "rarer", "planted"]
    )
    parser.add_argument("--unit", help="the column for the check units")
    parser.add_argument("--shuffles", type=int, default=40)
    parser.add_argument("--from-count", type=int, default=0, help="shuffle only for commoner words")
    parser.add_argument("--repeats", type=int, default=5, help="of rarer and planted")
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    corpus = wordhood.Corpus.load(given.corpus)
    with Workers(given.threads) as workers, single_threaded_blas():
        for check in given.checks:
            generator = np.random.default_rng(1)
            if check in ("rarer", "planted"):
                run = rarer_check if check == "rarer" else planted_check
                run(corpus, given, generator, workers)
            else:
                null_check(corpus, check, given, generator, workers)


if __name__ == "__main__":
    main()
