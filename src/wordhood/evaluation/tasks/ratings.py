"""What the tests of rated pairs share: their columns, and cosines against the ratings."""

import numpy as np

from wordhood.arrays import Array
from wordhood.errors import FormatError, listing, notify
from wordhood.evaluation.bootstrap import Correlation, Metric
from wordhood.evaluation.tasks.task import FOLDS, Task, folds_of
from wordhood.io.tables import Columns
from wordhood.vectors.space import Matrix, unit_length

_RATING = (
    r".*(score|rating|simlex|similarity|relatedness|plausibility|human|gold|mean|average).*|sim"
)
_RATER = r"(rating|rater|annotator|judge|subject|participant|score)[ _]?\d+"
_OTHER_NUMBERS = r".*(sd|std|deviation|variance|number|count).*|n[ _].*"
_LEAST_TO_LEARN_FROM = 4 * FOLDS


def ratings_of(grid: Columns, after: int) -> list[float]:
    """The column named as a rating, the mean of the raters, or the numbers nearest to the words."""
    others, raters = grid.named(_OTHER_NUMBERS), grid.named(_RATER, grid.numeric)
    columns = [place for place in grid.numeric if place not in others + raters]
    named = grid.named("rating", columns) or grid.named(_RATING, columns)
    if raters and not named:
        return np.mean([grid.numbers(place) for place in raters], axis=0).tolist()
    later = [place for place in columns if place > after]
    chosen, *rivals = named or later or (columns or grid.numeric)[::-1]
    if rivals and grid.file.is_users and later and not named:
        raise FormatError(
            f"{grid.file.place} has several columns of numbers. Call the one to score against "
            "'rating' in a header row, or delete the others."
        )
    if rivals and grid.file.is_users:
        notify(
            f"{grid.file.place} has several columns of numbers. Took the one that starts with "
            f"{listing(grid.texts(chosen)[:3])}. To choose another, call it 'rating'."
        )
    return grid.numbers(chosen)


def against_ratings(task: Task, first: Matrix, second: Matrix, ratings: Array) -> dict[str, Metric]:
    """Correlate the ratings with the cosines of paired rows. A zero row gives cosine 0."""
    first, second = unit_length(first), unit_length(second)
    products = first * second
    # Rounded, so that the pairs of a word with itself tie.
    cosines = products.sum(axis=1, dtype=np.float64).round(6)
    by_rank = not task.options.pearson
    name = "spearman" if by_rank else "pearson"
    metrics: dict[str, Metric] = {name: Correlation(cosines, ratings, by_rank)}
    if task.options.learned_metric:
        known = abs(products).sum(axis=1) > 0
        learned = _reweighted(products, cosines, ratings, np.flatnonzero(known), task.units[:, 0])
        metrics[f"{name}-learned"] = Correlation(learned, ratings, by_rank)
    return metrics


def _reweighted(
    products: Matrix, cosines: Array, ratings: Array, items: Array, units: Array
) -> Array:
    """Cosines with a weight for each dimension, fitted on the other folds.

    Ridge regression shrinks the weights towards the plain cosine, as far as the training fold's own
    leave-one-out error advises.
    """
    from sklearn.linear_model import RidgeCV

    if np.unique(units[items]).size < _LEAST_TO_LEARN_FROM or not cosines[items].std():
        return np.zeros_like(cosines)  # Which has no correlation, and so gives no score.
    learned, folds = cosines.copy(), folds_of(units[items])
    features = products.astype(np.float64) / np.sqrt((products * products).sum() / items.size)
    for fold in range(FOLDS):
        seen, held = items[folds != fold], items[folds == fold]
        slope, intercept = np.polyfit(cosines[seen], ratings[seen], 1)
        rest = ratings[seen] - slope * cosines[seen] - intercept
        ridge = RidgeCV(np.logspace(-1, 5, 13)).fit(features[seen], rest)
        learned[held] = slope * cosines[held] + intercept + ridge.predict(features[held])
    return learned
