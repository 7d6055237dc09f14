"""A byte-order mark decides the encoding; otherwise it is the one that the user names."""

import gzip

import pytest
from support import CASES

import wordhood
from wordhood.io.inputs import Input
from wordhood.io.tables import read_pairs, read_words


def test_utf16_from_notepad_is_a_text_and_a_list():
    path = CASES / "second" / "utf16-with-mark.txt"
    assert wordhood.Corpus.read(path).words == ["hello", "café"]
    assert read_words(path) == ["Hello café."]


@pytest.mark.parametrize("named", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("real", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_mark_wins_over_the_named_encoding(tmp_path, real, named):
    path = tmp_path / "v.csv.gz"
    path.write_bytes(gzip.compress("\ufeffcafé;0,5\r\n語;0,25\r\n".encode(real)))
    assert [pair[1:] for pair in read_pairs(path, named)] == [("café", "0,5"), ("語", "0,25")]
    vectors = wordhood.load(path, encoding=named)
    assert (vectors.words, vectors.matrix.tolist()) == (["café", "語"], [[0.5], [0.25]])


@pytest.mark.parametrize("encoding", ["latin-1", "utf-32", "utf-16-le", "shift_jis"])
def test_a_named_encoding_is_pythons(tmp_path, encoding):
    word = "語" if encoding == "shift_jis" else "é\x80é"
    (tmp_path / "a.txt").write_bytes(f"{word}\nb\n".encode(encoding))
    assert read_words(tmp_path / "a.txt", encoding) == [word, "b"]


def test_files_in_another_encoding_can_be_listed(tmp_path):
    encodings = ["ascii", "cp1252", "utf-8", "utf-16", "utf-16-le"]
    for encoding in encodings:
        (tmp_path / encoding).write_text("a café\n", encoding, errors="ignore")
    for named, odd in [("utf-8", "cp1252"), ("cp1252", "utf-8")]:
        refused = [name for name in encodings if not Input.of(tmp_path / name).decodes(named)]
        assert refused == [odd, "utf-16-le"]


@pytest.mark.parametrize("read", [wordhood.load, wordhood.Corpus.read, read_words])
def test_a_git_lfs_pointer_is_named(read):
    with pytest.raises(wordhood.WordhoodError, match="is a Git LFS pointer"):
        read(CASES / "second" / "lfs-pointer.bin")
