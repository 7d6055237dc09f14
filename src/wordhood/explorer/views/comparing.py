"""Two models side by side, and analogies."""

from typing import cast, get_args

from wordhood.core.errors import OptionError, WordError
from wordhood.explorer.page import Page
from wordhood.explorer.query import Query
from wordhood.explorer.site import Site
from wordhood.explorer.views.word import MOST_NEIGHBORS, USUAL_NEIGHBORS
from wordhood.report.rankings import ranking, side_by_side
from wordhood.study.neighborhood import both_lists
from wordhood.vectors.queries import Rule

_TITLE = "Two models side by side"


def compare(site: Site, query: Query) -> Page:
    word, versions = query.text("q"), site.versions
    if len(versions) < 2:
        return Page(_TITLE, context={"names": None})
    usual = versions[:2]
    if site.change and len(site.models) == 1:
        usual = [site.change.periods[0], site.change.periods[-1]]
    names = [query.choice("left", versions, usual[0]), query.choice("right", versions, usual[1])]
    context = {"names": names, "word": word}
    if not word:
        return Page(_TITLE, context=context)
    if names[0] == names[1]:
        raise OptionError("Choose two different models.")
    lists, k = {}, query.number("k", USUAL_NEIGHBORS, MOST_NEIGHBORS)
    for name in names:
        try:
            lists[name] = site.version(name).neighbors(word, k)
        except WordError as error:
            raise WordError(f"{name} has no vector for {word!r}.") from error
    both = both_lists(word, lists)
    return Page(_TITLE, {"neighbors": both}, lambda: [side_by_side("ranks", both)], context)


def analogy(site: Site, query: Query) -> Page:
    words, rule = [query.text(name) for name in "abc"], query.choice("rule", get_args(Rule))
    context = {"words": words, "rule": rule}
    if not all(words):
        return Page("Analogies", context=context)
    (a, b, c), k = words, query.number("k", USUAL_NEIGHBORS, MOST_NEIGHBORS)
    answers = site.model.analogy(a, b, c, k, rule=cast(Rule, rule))
    return Page("Analogies", {"answers": answers}, lambda: [ranking("answers", answers)], context)
