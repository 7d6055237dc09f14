import re
import textwrap
import unicodedata

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from wordhood import Corpus, CorpusError
from wordhood.corpus.tokenize import build

WORD = regex.compile(
    r"[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}]|_(?=[\p{L}\p{N}\p{M}])"
    r"|(?<!\p{N})['’](?=\p{L})|(?<=\p{N})[.,](?=\p{N}))*"
)
SENTENCE_END = regex.compile(r"""[.!?][)"”'’_\p{M}]*\s|\n[^\S\n]*\n""")
FRAGMENTS = [*"abÉßΣ𐐀я19_'’.,!?)\"”-  \n\t", "\u0301", "\u00a0", "\r\n", "longerthaneight"]


def sentences(text, **options):
    return list(Corpus.from_texts([text], **options).sentences())


def by_regular_expression(text):
    lists = [WORD.findall(part) for part in SENTENCE_END.split(text)]
    plain = [[word.lower().replace("’", "'") for word in words] for words in lists if words]
    return [[unicodedata.normalize("NFC", word) for word in words] for words in plain]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(FRAGMENTS)).map("".join), min_size=1), st.integers(1, 40))
def test_any_texts_in_any_batches_match_a_regular_expression(texts, batch_bytes):
    texts = [*texts, "end"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "BATCH_BYTES", batch_bytes)
        corpus = Corpus.from_texts(texts, threads=3)
    expected = [by_regular_expression(text) for text in texts]
    assert list(corpus.sentences()) == [words for document in expected for words in document]
    assert np.diff(corpus.document_starts).tolist() == list(map(len, expected))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t stop. “Go!” he said", [["don't", "stop"], ["go"], ["he", "said"]]),
        (
            "It cost 1,200.50 in _italic_ well-known",
            [["it", "cost", "1,200.50", "in", "italic", "well", "known"]],
        ),
        ("fuͤr Cafe\u0301 CAFÉ", [["fuͤr", "café", "café"]]),
        ("हिन्दी भाषा। नया वाक्य", [["हिन्दी", "भाषा"], ["नया", "वाक्य"]]),
        (
            "Heading\r\n \r\nbody\r\nmore\rstill\r\rnew",
            [["heading"], ["body", "more", "still"], ["new"]],
        ),
        ("twice\r\r\nconverted", [["twice", "converted"]]),
        ("soft\u00adhyphen 😀 ΟΔΟΣ", [["softhyphen", "οδος"]]),
    ],
)
def test_words_and_sentences(text, expected):
    assert sentences(text) == expected


def test_tokenized_keeps_case_and_punctuation_and_ends_sentences_at_line_ends():
    assert sentences("\ufeffThe end. Or\u00a0not ?\r\nNext’s", tokenized=True) == [
        ["The", "end.", "Or", "not", "?"],
        ["Next’s"],
    ]


def test_hard_wrapping_changes_nothing(addresses):
    text = " ".join(addresses.passage(number) for number in range(300))
    wrapped = textwrap.fill(text, 50, break_long_words=False, break_on_hyphens=False)
    assert sentences(wrapped) == sentences(text)


def test_many_distinct_words_and_one_endless_line_are_counted_exactly():
    numbers = np.random.default_rng(0).integers(150_000, size=600_000)
    text = " ".join(f"{'w' * (n % 19 + 1)}{n}" for n in numbers)
    corpus = Corpus.from_texts([text])
    assert list(corpus.sentences()) == [text.split()]
    counts = np.bincount(numbers)
    assert corpus.counts.tolist() == [counts[int(re.sub("w", "", word))] for word in corpus.words]


def test_token_lists_are_taken_as_they_are():
    corpus = Corpus.from_tokens(iter([["New York", "", "IS", "."], [], ["a\nb"]]))
    assert list(corpus.sentences()) == [["New York", "IS", "."], ["a\nb"]]
    assert corpus.documents()["tokens"] == [3, 0, 1]


@pytest.mark.parametrize("tokens", [[["a", 1]], [["a"], "b c"], [["a\0b"]], [["\ud800"]]])
def test_tokens_that_are_not_text_are_refused(tokens):
    with pytest.raises(CorpusError):
        Corpus.from_tokens(tokens)


def test_passages_keep_their_wording_and_stay_in_their_document():
    corpus = Corpus.from_texts(["“Hello,\nWorld!” No end", "(Second) text."])
    assert [corpus.passage(i) for i in range(3)] == ["“Hello, World!”", "No end", "(Second) text."]
