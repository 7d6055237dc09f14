"""Each word's usual part of speech and abstractness, from WordNet's database files."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from wordhood.errors import FormatError
from wordhood.io.inputs import Input
from wordhood.io.outputs import PathLike

_PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
_PART_OF_SENSE_KEY = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}

# WordNet does not rate abstractness, so it is read off the lexicographer file of a sense. Nouns:
# animal, artifact, body, food, location, object, person, plant, substance. Verbs: body,
# consumption, contact, creation, motion, perception, weather.
_CONCRETE_FILES = {5, 6, 8, 13, 15, 17, 18, 20, 27, 29, 34, 35, 36, 38, 39, 43}
_MIXED_FILES = {3}
"""The top of the noun hierarchy, which holds both animal and attribute."""


def read_wordnet(path: PathLike) -> dict[str, dict[str, str]]:
    """A word is classed by the first sense of the part of speech in which it is most attested."""
    folder = _database(Path(path))
    attested = _attested(folder)
    usual: dict[str, tuple[tuple[int, int, int], dict[str, str] | None]] = {}
    for part in _PARTS:
        for word, tagged_senses, senses, classes in _entries(folder, part):
            weight = attested[word, part], tagged_senses, senses
            if word not in usual or weight > usual[word][0]:
                usual[word] = weight, classes
    # In running text, "are" and "in" are not the units of measure that WordNet lists.
    inflected = {
        fields[0]
        for file in folder.glob("*.exc")
        for _, fields in _lines(file)
        if fields[0] not in fields[1:]
    }
    return {
        word: classes
        for word, (_, classes) in usual.items()
        if classes and len(word) > 2 and word not in inflected
    }


def _database(path: Path) -> Path:
    for folder in (path, path / "dict"):
        names = (f"{kind}.{part}" for kind in ("index", "data") for part in _PARTS)
        if all((folder / name).is_file() for name in names):
            return folder
    raise FormatError(
        f"{path} is not a WordNet database. Give the unpacked folder that holds index.noun, "
        "data.noun and the same for verb, adj and adv, such as /usr/share/wordnet."
    )


def _entries(folder: Path, part: str) -> Iterator[tuple[str, int, int, dict[str, str] | None]]:
    """Each word, how many tagged senses and senses it has, and its classes unless it is a name."""
    synsets = {fields[0]: fields for _, fields in _lines(folder / f"data.{part}")}
    for place, fields in _lines(folder / f"index.{part}"):
        try:
            word, senses = fields[0], int(fields[2])
            tagged_senses, synset = int(fields[-senses - 1]), synsets[fields[-senses]]
            lexicographer_file, members = int(synset[1]), synset[4 : 4 + 2 * int(synset[3], 16) : 2]
        except (ValueError, LookupError):
            raise FormatError(
                f"{place} is not a WordNet entry, or data.{part} lacks its sense. Fetch the "
                "database again."
            ) from None
        # An adjective may carry a mark of its position, as in "galore(ip)".
        is_name = word not in (member.partition("(")[0] for member in members)
        classes = {"pos": _PARTS[part], "abstractness": _abstractness(part, lexicographer_file)}
        unusable = is_name or lexicographer_file in _MIXED_FILES
        yield word, tagged_senses, senses, None if unusable else classes


def _abstractness(part: str, lexicographer_file: int) -> str:
    if part in ("adj", "adv"):
        return "unrated"
    return "concrete" if lexicographer_file in _CONCRETE_FILES else "abstract"


def _attested(folder: Path) -> Counter[tuple[str, str]]:
    """How often each word was tagged as each part of speech, if the database says."""
    counts = Counter[tuple[str, str]]()
    for file in folder.glob("cntlist.rev"):
        for _, fields in _lines(file):
            word, _, sense = fields[0].partition("%")
            if sense[:1] in _PART_OF_SENSE_KEY and fields[-1].isdecimal():
                counts[word, _PART_OF_SENSE_KEY[sense[0]]] += int(fields[-1])
    return counts


def _lines(file: Path) -> Iterator[tuple[str, list[str]]]:
    """The fields before the gloss. The licence at the top is indented."""
    for number, line in enumerate(Input.of(file).lines("utf-8"), 1):
        if not line.startswith(" ") and (fields := line.partition(" | ")[0].split()):
            yield f"{file}, line {number},", fields
