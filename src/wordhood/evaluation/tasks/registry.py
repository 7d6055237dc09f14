"""The table of tasks, and which of them a user's file looks like."""

from itertools import islice, pairwise
from pathlib import PurePosixPath

from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.tasks.analogy import BATS_SECTION, Analogies
from wordhood.evaluation.tasks.categories import Categories
from wordhood.evaluation.tasks.conll import SPAN_TAG
from wordhood.evaluation.tasks.outliers import Outliers, as_blocks
from wordhood.evaluation.tasks.preference import Preference, role_columns
from wordhood.evaluation.tasks.sentences import SENTENCE, SentenceSimilarity, words_per_cell
from wordhood.evaluation.tasks.sentiment import Sentiment
from wordhood.evaluation.tasks.similarity import Similarity
from wordhood.evaluation.tasks.synonyms import ANSWER, Synonyms, as_question, column_order
from wordhood.evaluation.tasks.tagging import NounChunking, Tagging
from wordhood.evaluation.tasks.task import Task, read_items, word_columns
from wordhood.io.inputs import WORKBOOK_SUFFIXES, Input
from wordhood.io.tables import Columns

TASKS: dict[str, type[Task]] = {
    "similarity": Similarity,
    "analogy": Analogies,
    "categorisation": Categories,
    "synonym-choice": Synonyms,
    "selectional-preference": Preference,
    "outlier-detection": Outliers,
    "sentence-similarity": SentenceSimilarity,
    "tagging": Tagging,
    "chunking": Tagging,
    "noun-chunking": NounChunking,
    "pos": Tagging,
    "ner": Tagging,
    "sentiment": Sentiment,
}

_TAGGED_SUFFIXES = (".conll", ".conllu", ".conll03", ".iob", ".iob2", ".bio")


def guess_task(file: Input, options: BenchmarkOptions) -> str | None:
    """The key of `TASKS` that the file's name and layout suggest, or None."""
    if options.train_on or options.tag_column or file.suffix in _TAGGED_SUFFIXES:
        return "tagging"
    if file.suffix in (".pos", ".neg"):
        return "sentiment"
    if BATS_SECTION.fullmatch(PurePosixPath(file.name).stem):
        return "analogy"
    if as_blocks(file, options):
        return "outlier-detection"
    if file.suffix not in (".csv", *WORKBOOK_SUFFIXES) and _has_sentences(file, options):
        return "tagging"
    return _by_columns(read_items(file, options), options)


def _has_sentences(file: Input, options: BenchmarkOptions) -> bool:
    """Whether it looks tagged: by IOB tags, or by short blocks of lines that end in few values."""
    lines = [line.split() for line in islice(file.lines(options.test_encoding), 2000)]
    breaks = sum(bool(line and not following) for line, following in pairwise(lines))
    filled = [line for line in lines if line and not line[0].startswith("#")]
    ends = {line[-1] for line in filled}
    if any(end.startswith("B-") for end in ends) and all(
        SPAN_TAG.fullmatch(line[-1]) for line in filled[1:]
    ):
        return True
    is_rated = 2 * sum(end[-1].isdigit() for end in ends) > len(ends)
    # Runs that share their last cell throughout are categories.
    changes = sum(bool(a and b) and a[-1] != b[-1] for a, b in pairwise(lines))
    return 4 <= breaks <= changes and 4 * len(ends) < len(filled) and not is_rated


def _by_columns(grid: Columns, options: BenchmarkOptions) -> str | None:
    order = column_order(grid)
    questions = [[cells[place] for place in order if cells[place]] for _, cells in grid.rows[:1000]]
    wordy = sum(words_per_cell(grid, place) > 3 for place in grid.textual)
    width = len(grid.header) - len(grid.named("type|section|category|relation"))
    if grid.named("outliers?"):
        return "outlier-detection"
    if any(cells[0].startswith(":") for _, cells in grid.rows[:1000]):
        return "analogy"
    if len(grid.named(SENTENCE)) == 2 and grid.numeric:
        return "sentence-similarity"
    if grid.named("label|sentiment|polarity") and (wordy or grid.named("text|review|tweet")):
        return "sentiment"
    is_choice = 2 * sum(as_question(cells) is not None for cells in questions) > len(questions)
    if (is_choice and len(word_columns(grid)) > 3) or (
        grid.named(ANSWER) and (grid.numeric or width > 4)
    ):
        return "synonym-choice"
    if wordy:
        return "sentence-similarity" if wordy > 1 and grid.numeric else "sentiment"
    if len(grid.textual) > 1 and grid.numeric:
        has_roles = set(role_columns(grid)) - set(grid.named("relation"))
        is_preference = options.prototypes or has_roles or grid.named("verb|argument")
        return "selectional-preference" if is_preference else "similarity"
    if grid.named("category|class|kategorie|klasse") and width < 3:
        return "categorisation"
    if len(grid.header) == 2:
        fewest = min(len({cells[place] for _, cells in grid.rows}) for place in (0, 1))
        return "categorisation" if 2 * fewest <= len(grid.rows) else None
    return "analogy" if width == 4 else "outlier-detection" if width > 4 else None
