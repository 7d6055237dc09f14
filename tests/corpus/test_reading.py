import bz2
import gzip
import hashlib
import lzma

import numpy as np
import pytest
from support import CASES

import wordhood
from wordhood import Corpus, CorpusError, Notice, OptionError


@pytest.mark.parametrize(
    ("name", "tokens", "words", "word", "count"),
    [
        ("c01_long_line.txt", 10_100, 6, "velm", 50),
        ("c02_bom_crlf.txt", 4, 3, "morrel", 2),
        ("c05_nbsp.txt", 6, 3, "morrel", 2),
    ],
)
@pytest.mark.parametrize("tokenized", [False, True])
def test_awkward_files(name, tokens, words, word, count, tokenized):
    corpus = Corpus.read(CASES / name, tokenized=tokenized)
    assert (corpus.tokens.size, len(corpus.words), corpus.count(word)) == (tokens, words, count)


def test_a_wrong_encoding_names_file_line_and_option():
    with pytest.raises(CorpusError, match=r"c04_cp1252.txt, line 2.*--encoding"):
        Corpus.read(CASES / "c04_cp1252.txt")
    corpus = Corpus.read(CASES / "c04_cp1252.txt", encoding="cp1252")
    assert corpus.words == ["morrel", "tavish", "brév", "dorsk"]


def test_utf16_is_not_mistaken_for_single_letters(tmp_path):
    (tmp_path / "a.txt").write_bytes("two words".encode("utf-16-le"))
    for encoding in ("utf-8", "utf-16"):
        with pytest.raises(CorpusError, match=r"utf-16-le.*--encoding"):
            Corpus.read(tmp_path, encoding=encoding)


def test_a_folder_is_read_in_name_order_with_compressed_files_and_a_notice_of_the_rest(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "d.TXT").write_text("four")
    (tmp_path / "c.txt.xz").write_bytes(lzma.compress(b"three"))
    (tmp_path / "b.txt.bz2").write_bytes(bz2.compress(b"two"))
    (tmp_path / "a.txt.gz").write_bytes(first := gzip.compress(b"one"))
    (tmp_path / ".hidden.txt").write_text("no")
    (tmp_path / "scan.pdf").write_text("no")
    with pytest.warns(Notice, match=r"Skipped 1 file .* scan\.pdf"):
        corpus = Corpus.read(tmp_path)
    assert corpus.names == ["a.txt.gz", "b.txt.bz2", "c.txt.xz", "sub/d.TXT"]
    assert corpus.words == ["one", "two", "three", "four"]
    assert corpus.provenance["inputs"][0]["sha256"] == hashlib.sha256(first).hexdigest()


def test_equal_names_stay_apart_and_a_file_given_twice_is_read_once(tmp_path):
    for folder in "xy":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(folder)
    corpus = Corpus.read([tmp_path / "x", tmp_path / "y", tmp_path / "x" / "a.txt"])
    assert corpus.names == ["x/a.txt", "y/a.txt"]


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_a_cut_compressed_file_is_an_error(tmp_path, suffix):
    from xopen import xopen

    path = tmp_path / f"a.txt.{suffix}"
    with xopen(path, "w", threads=0) as file:
        file.write(" ".join(map(str, range(50_000))))
    assert Corpus.read(path).tokens.size == 50_000
    whole = path.read_bytes()
    for damaged in (whole[:-900], whole[:20] + bytes(900) + whole[920:]):
        path.write_bytes(damaged)
        with pytest.raises(CorpusError, match=r"a\.txt"):
            Corpus.read(path)


def test_read_takes_strings_and_token_lists():
    assert Corpus.read(["One text.", "Two"]).words == ["one", "text", "two"]
    assert Corpus.read([["One", "list"]]).words == ["One", "list"]
    with pytest.raises(CorpusError, match=r"no file or folder my texts\.txt"):
        Corpus.read(["my texts.txt"])


def test_metadata_is_joined_by_file_name(addresses):
    rows = {row.document: row for row in addresses.documents()}
    first = rows["1790-Washington-1.txt"]
    assert (first.year, first.president) == (1790, "Washington")
    assert all(name.startswith(str(row.year)) for name, row in rows.items())


def test_a_stored_corpus_is_mapped_and_equal(planted, tmp_path):
    planted.save(tmp_path / "corpus")
    stored = Corpus.read(tmp_path / "corpus")
    assert stored.fingerprint == planted.fingerprint
    assert stored.passage(7) == planted.passage(7)
    assert not stored.tokens.flags.owndata
    assert np.array_equal(np.load(tmp_path / "corpus" / "tokens.npy"), planted.tokens)
    with pytest.raises(OptionError, match="already prepared"):
        wordhood.train(tmp_path / "corpus", tokenized=True)


def test_threads_do_not_change_a_corpus(addresses):
    texts = [addresses.text.tobytes().decode()]
    assert len({Corpus.from_texts(texts, threads=n).fingerprint for n in (1, 2, 7)}) == 1


def test_a_folder_of_mixed_encodings_lists_the_odd_files(tmp_path):
    for name, encoding in {"a": "utf-8", "b": "cp1252", "c": "utf-16", "d": "cp1252"}.items():
        (tmp_path / f"{name}.txt").write_text("café au lait", encoding)
    (tmp_path / "e.txt").write_text("plain")
    with pytest.raises(CorpusError, match=r"mixed.*not utf-8: \S+b\.txt, \S+d\.txt\. Save"):
        Corpus.read(tmp_path)
    with pytest.raises(CorpusError, match=r"mixed.*not cp1252: \S+a\.txt\. Save"):
        Corpus.read(tmp_path, encoding="cp1252")
    (tmp_path / "a.txt").unlink()
    with pytest.raises(CorpusError, match=r"b\.txt, line 1, is not utf-8"):
        Corpus.read(tmp_path)
    assert Corpus.read(tmp_path, encoding="cp1252").count("café") == 3
