"""`build_survey`: from models to questionnaires and their key."""

from collections import Counter
from typing import Annotated

from wordhood.errors import OptionError, counted, listing, notify
from wordhood.io.outputs import PathLike
from wordhood.io.tables import WordList
from wordhood.keywords import public
from wordhood.results import Result, Table
from wordhood.runtime.using import ThreadOptions
from wordhood.runtime.workers import Workers
from wordhood.surveys.build.blinding import blind
from wordhood.surveys.build.lexicons import read_lexicons
from wordhood.surveys.build.query_words import choose_queries
from wordhood.surveys.build.questions import Drafts, QuestionPlan, draft_questions
from wordhood.surveys.design import COMPARATIVE, INTRUDER, QueryWord, Survey
from wordhood.surveys.options import MAX_MODELS, SurveyOptions
from wordhood.surveys.pool import Pool
from wordhood.surveys.store import ANSWERS, FOR_RATERS, check_survey_output, save_survey
from wordhood.vectors.load import Models, named_models
from wordhood.vectors.options import LoadOptions

_NO_COUNTS = (
    "No model has word counts, so the order of the words stands in for frequency, in the bands "
    "and in matching intruders. That is right only if the commonest come first."
)
_NO_FREQUENCIES = (
    "No model has word counts or lists its commonest words first, so queries are not balanced by "
    "frequency, and intruders are not matched by it. Attach counts with --counts."
)
_FEW_FORMS = (
    "A form has several questions about one query word, so raters can rule out words that recur. "
    "That raises intruder precision above chance even for a useless model."
)


@public
def build_survey(
    models: Models,
    destination: PathLike,
    words: WordList | None = None,
    *,
    overwrite: bool = False,
    options: SurveyOptions,
    loading: LoadOptions,
    workers: Annotated[Workers, ThreadOptions],
) -> Result:
    """Write blinded questionnaires about the models' neighbours, and their key, to a folder.

    Parameters
    ----------
    models
        The models to ask about, as for `evaluate`. A single one gets the intruder study only.
    destination
        The folder to write. Raters get the files in its `for-raters`.
    words
        The query words, as a list or a file. By default they are drawn, balanced by frequency.
    overwrite
        Replace a survey at `destination`, unless it holds answers or files that were changed.

    Returns
    -------
    Result
        A row for each questionnaire. The parts are `balance`, `queries` and `key`.

    Examples
    --------
    >>> result = wordhood.build_survey(vectors, "poll", words=["freedom", "tax"])
    >>> result["page"]
    ['for-raters/questionnaire.html']
    """
    if words is not None and "queries" in options.given:
        raise OptionError("queries is how many words to draw, but words names them. Give only one.")
    check_survey_output(destination, overwrite)
    pool = Pool.of(named_models(models, loading))
    plan = _plan(pool, options)
    lexicons = read_lexicons(options, pool.find)
    queries = choose_queries(pool, words, list(lexicons.values()), options)
    drafts = draft_questions(pool, queries, plan, workers)
    forms_needed = len(drafts.groups[0])
    forms = options.forms or forms_needed
    code, questions = blind(drafts.groups, forms, options.seed)
    cautions = []
    if pool.counts is None:
        cautions.append(_NO_COUNTS if pool.ordered else _NO_FREQUENCIES)
    if forms < forms_needed:
        cautions.append(_FEW_FORMS)
    method = _method(pool, queries, words is None, plan, options)
    survey = Survey(
        code, options.title, list(pool.models), queries, questions, pool.words, method, cautions
    )
    if not survey.asked:
        raise OptionError(
            "The models offer the same neighbours for every query, so there is nothing to ask. "
            "Check that they are different models."
        )
    save_survey(survey, options, lexicons, destination, overwrite)
    return Result(
        _forms(survey),
        kind="survey",
        parts={"balance": _balance(queries), "queries": survey.inventory(), "key": survey.key()},
        shown=["balance"],
        findings=_findings(survey, drafts),
        cautions=cautions,
        method=method,
        references=["schnabel2015"],
    )


def _plan(pool: Pool, options: SurveyOptions) -> QuestionPlan:
    models, furthest = len(pool.models), len(pool.words) - 1
    if models > MAX_MODELS:
        raise OptionError(f"A survey takes at most {MAX_MODELS} models, got {models}.")
    if models == 1 and options.study == COMPARATIVE:
        raise OptionError("The comparative study needs at least two models. Give another.")
    if models == 1 and options.study == "both":
        notify("With one model there is nothing to compare, so this is an intruder study only.")
    wanted = options.ranks if models > 1 and options.study != INTRUDER else ()
    if not wanted and "ranks" in options.given:
        raise OptionError("ranks is for the comparative study, which is not built. Leave it out.")
    for name in ("intruder_rank", "count_tolerance") if options.study == COMPARATIVE else ():
        if name in options.given:
            raise OptionError(
                f"{name} is for the intruder study, which is not built. Leave it out."
            )
    ranks = tuple(rank for rank in wanted if rank <= furthest)
    few = f"The models share only {len(pool.words):,} words"
    if wanted and not ranks:
        raise OptionError(f"{few}, so there is no neighbour at rank {wanted[0]}. Lower --ranks.")
    if ranks != wanted:
        notify(f"{few}, so rank {listing(wanted[len(ranks) :])} is left out.")
    intruder_rank = None if options.study == COMPARATIVE else options.intruder_rank
    if intruder_rank and intruder_rank > furthest:
        intruder_rank = max(3, furthest // 2)
        notify(f"{few}, so intruders come from rank {intruder_rank} onward.")
    return QuestionPlan(ranks, intruder_rank, options.count_tolerance)


def _forms(survey: Survey) -> Table:
    rows = (
        {
            "form": number,
            "page": f"{FOR_RATERS}/{form.name}.html",
            "sheet": f"{FOR_RATERS}/{form.name}.csv",
            "questions": len(form.cards),
        }
        | {s: sum(card.study == s for card in form.cards) for s in (INTRUDER, COMPARATIVE)}
        for number, form in enumerate(survey.forms(), 1)
    )
    return Table.from_rows(rows, title="Questionnaires")


def _balance(queries: list[QueryWord]) -> Table:
    rows = []
    for column in queries[0].classes:
        for group, size in Counter(query.classes[column] for query in queries).items():
            counts = [q.count for q in queries if q.count and q.classes[column] == group]
            rows.append(
                {"by": column, "group": group, "queries": size}
                | {"count_low": min(counts, default=None), "count_high": max(counts, default=None)}
            )
    return Table.from_rows(rows, title="Query words by class")


def _findings(survey: Survey, drafts: Drafts) -> list[str]:
    findings = [
        f"The survey has {counted(len(survey.asked), 'question')} about "
        f"{counted(len(survey.queries), 'word')}."
    ]
    if unanimous := len(survey.questions) - len(survey.asked):
        findings.append(
            f"In {counted(unanimous, 'further comparison')}, every model offers the same word. "
            "These are not asked, and count as ties."
        )
    if drafts.unmatched:
        findings.append(
            f"For {counted(drafts.unmatched, 'intruder')}, no word's frequency was within the "
            "tolerance, and the closest was taken."
        )
    which = "one questionnaire" if len(survey.forms()) > 1 else "the questionnaire"
    findings.append(
        f"Send each rater {which} from {FOR_RATERS}/, as a page or a sheet, and nothing else. "
        f"Put what comes back into {ANSWERS}/, and run wordhood survey on the survey's folder."
    )
    if len(survey.forms()) > 1:
        findings.append("Each form needs raters of its own: seeing two gives intruders away.")
    return findings


def _method(
    pool: Pool, queries: list[QueryWord], drawn: bool, plan: QuestionPlan, options: SurveyOptions
) -> str:
    columns = ", ".join(name for name in queries[0].classes if name != "frequency" or pool.ordered)
    balanced = f"drawn with seed {options.seed}"
    if columns:
        balanced += f" and balanced by {columns}"
    metric = "cosine"
    if any(model.weights is not None for model in pool.models.values()):
        metric = "cosine (discounted in models of the method stable)"
    sentences = [
        f"Following Schnabel et al. (2015), neighbours of {counted(len(queries), 'query word')}, "
        f"{balanced if drawn else 'chosen beforehand'}, were sought by {metric} among the "
        f"{len(pool.words):,} words known to {listing(list(pool.models), MAX_MODELS)}."
    ]
    if plan.ranks:
        sentences.append(
            "Raters chose the closest in meaning among the models' neighbours at rank "
            f"{listing(plan.ranks, 20)}, with duplicates merged."
        )
    if plan.intruder_rank:
        measure = "place in the word list" if pool.counts is None else "count"
        matched = (
            f"first neighbour from rank {plan.intruder_rank} onward whose {measure} was within "
            f"{plan.count_tolerance:,} of their mean, or else the closest"
        )
        sentences.append(
            "Raters sought the intruder among the query, its two nearest neighbours, and the "
            f"{matched if pool.ordered else f'neighbour at rank {plan.intruder_rank}'}."
        )
    return " ".join([*sentences, "Questions and options were shuffled, and did not name models."])
