"""Makes one corpus from another: fewer documents, joined phrases, no stop words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wordhood._native.kernel import kernel
from wordhood.arrays import Array, Spool, offsets, release
from wordhood.corpus.tokens import AnyCorpus

_RUN_SENTENCES = 1 << 16


def select(corpus: AnyCorpus, documents: Sequence[int]) -> AnyCorpus:
    """Copy these documents, so that nothing of the others is stored with them."""
    return _rewritten(corpus, np.asarray(documents, np.int64), [], frozenset())[0]


def apply_lists(corpus: AnyCorpus) -> tuple[AnyCorpus, int]:
    """Join the phrases of the corpus's spelling, then remove its stop words and count them."""
    phrases = [phrase.split(" ") for phrase in sorted(corpus.spelling.phrases)]
    present = [phrase for phrase in phrases if all(word in corpus.index for word in phrase)]
    return _rewritten(corpus, np.arange(len(corpus)), present, corpus.spelling.stop_words)


def _rewritten(
    corpus: AnyCorpus, documents: Array, phrases: list[list[str]], dropped: frozenset[str]
) -> tuple[AnyCorpus, int]:
    index = dict(corpus.index)
    joined = [index.setdefault("_".join(phrase), len(index)) for phrase in phrases]
    trie = _trie([[index[word] for word in phrase] for phrase in phrases], joined, len(index))
    # Each word's new number, given as it first appears; -1 until then, and -2 for one to drop,
    # which is therefore counted in the spare places at the end.
    numbers, counts = np.full(len(index), -1, np.int32), np.zeros(len(index) + 2, np.int64)
    numbers[[index[word] for word in dropped if word in index]] = -2

    tokens, text = Spool(np.int32), Spool(np.uint8)
    sentence_starts, sentence_bytes, word_count = Spool(np.int64), Spool(np.int64), 0
    sentence_starts.append(np.zeros(1))
    edges, lengths = corpus.document_starts[documents], np.zeros(len(documents), np.int64)
    for first, stop in _runs(corpus.document_starts, documents):
        starts, places = corpus.sentence_starts[first : stop + 1], corpus.sentence_bytes[first:stop]
        out, kept = np.empty(starts[-1] - starts[0], np.int32), np.empty(stop - first, np.int64)
        word_count = _rewrite(corpus.tokens, starts, *trie, numbers, word_count, counts, out, kept)
        filled = np.flatnonzero(kept)
        sentence_starts.append(tokens.size + np.cumsum(kept[filled]))
        sentence_bytes.append(places[filled] - places[0, 0] + text.size)
        np.add.at(lengths, np.searchsorted(edges, first + filled, side="right") - 1, 1)
        tokens.append(out[: kept.sum()])
        text.append(corpus.text[places[0, 0] : places[-1, 1]])
        release(corpus.tokens, corpus.text, starts, places)

    words, order = list(index), np.argsort(numbers)[len(numbers) - word_count :]
    rewritten = replace(
        corpus,
        words=[words[old] for old in order.tolist()],
        counts=counts[:word_count],
        tokens=tokens.finish(),
        sentence_starts=sentence_starts.finish(),
        sentence_bytes=sentence_bytes.finish().reshape(-1, 2),
        document_starts=offsets(lengths),
        text=text.finish(),
        names=[corpus.names[i] for i in documents],
        metadata={name: [cells[i] for i in documents] for name, cells in corpus.metadata.items()},
    )
    return rewritten, int(counts[-2])


def _runs(document_starts: Array, documents: Array) -> Iterator[tuple[int, int]]:
    """Ranges of sentences that cover these documents, which are in order."""
    for adjacent in np.split(documents, np.flatnonzero(np.diff(documents) > 1) + 1):
        first, stop = document_starts[adjacent[0]], document_starts[adjacent[-1] + 1]
        for start in range(first, stop, _RUN_SENTENCES):
            yield start, min(start + _RUN_SENTENCES, stop)


def _trie(phrases: list[list[int]], joined: list[int], words: int) -> tuple[Array, Array, Array]:
    """Build a tree of the phrases, whose first nodes are the words themselves.

    Returns each node's first edge, the edges as (word, next node), and the phrase that a node ends.
    """
    edges: dict[tuple[int, int], int] = {}
    ends = {}
    for (node, *rest), word in zip(phrases, joined, strict=True):
        for following in rest:
            node = edges.setdefault((node, following), words + len(edges))
        ends[node] = word
    table = np.array(sorted((*edge, node) for edge, node in edges.items()), np.int64).reshape(-1, 3)
    results = np.full(words + len(edges), -1, np.int64)
    results[list(ends)] = list(ends.values())
    return offsets(np.bincount(table[:, 0], minlength=results.size)), table[:, 1:].copy(), results


@kernel
def _follow(edge_starts: Array, edges: Array, node: int, word: int) -> int:
    low, high = edge_starts[node], edge_starts[node + 1]
    while low < high:
        middle = (low + high) // 2
        if edges[middle, 0] == word:
            return edges[middle, 1]
        low, high = (middle + 1, high) if edges[middle, 0] < word else (low, middle)
    return -1


@kernel
def _rewrite(
    tokens: Array,
    starts: Array,
    edge_starts: Array,
    edges: Array,
    results: Array,
    numbers: Array,
    word_count: int,
    counts: Array,
    out: Array,
    kept: Array,
) -> int:
    """Copy sentences to `out`, joining the longest phrases. Returns the distinct words so far."""
    made = 0
    for sentence in range(kept.size):
        at, stop, before = starts[sentence], starts[sentence + 1], made
        while at < stop:
            word = node = int(tokens[at])
            at += 1
            for ahead in range(at, stop):
                node = _follow(edge_starts, edges, node, tokens[ahead])
                if node < 0:
                    break
                if results[node] >= 0:
                    word, at = results[node], ahead + 1
            if numbers[word] == -1:
                numbers[word], word_count = word_count, word_count + 1
            counts[numbers[word]] += 1
            if numbers[word] >= 0:
                out[made] = numbers[word]
                made += 1
        kept[sentence] = made - before
    return word_count
