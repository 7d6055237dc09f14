"""reliability, survival, consensus, audit and mend: what is wrong with a model, and remedies."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import wordhood
from wordhood.cli.flags import Destination, Flags, LoadFlags, Model, Models, Overwrite
from wordhood.cli.output import RESULT, TEXT, Output, ResultOutput
from wordhood.corpus.options import ReadOptions
from wordhood.diagnostics.audit.audit import AuditOptions
from wordhood.diagnostics.mend import MendOptions
from wordhood.diagnostics.reliability.reliability import ReliabilityOptions
from wordhood.diagnostics.survival import SurvivalOptions
from wordhood.io.folders import check_output
from wordhood.runtime.using import DeviceOptions, ThreadOptions, WorkOptions
from wordhood.vectors.load import named_models
from wordhood.vectors.options import LoadOptions


def reliability(
    models: Models,
    /,
    *,
    options: Annotated[Flags, ReliabilityOptions, LoadOptions, ThreadOptions, DeviceOptions],
    output: ResultOutput = RESULT,
) -> None:
    """Measure how far neighbours agree between a model's replicates, or between models."""
    output.show_result(wordhood.reliability(models, **options))


def survival(
    source: Path,
    words: list[str],
    /,
    *,
    against: list[Path] | None = None,
    options: Annotated[Flags, SurvivalOptions, ReadOptions, LoadOptions, WorkOptions],
    output: ResultOutput = RESULT,
) -> None:
    """Show whether a word's neighbours survive other methods and windows.

    Parameters
    ----------
    source
        Texts or a corpus on which to train each method with each window; or a model.
    words
        The words whose neighbours to follow.
    against
        With a model: another model or vector file to compare with. May be repeated.
    """
    if against:
        loading = {name: options.pop(name) for name in LoadOptions.names() if name in options}
        models = named_models([source, *against], LoadOptions.of(loading))
    output.show_result(wordhood.survival(models if against else source, words, **options))


def consensus(
    models: Models,
    /,
    *,
    destination: Destination,
    overwrite: Overwrite = False,
    options: Annotated[Flags, LoadOptions, ThreadOptions],
    output: Output = TEXT,
) -> None:
    """Store the mean of a model and its replicates, or of several models, once they are aligned."""
    check_output(destination, "model", overwrite)
    vectors = wordhood.consensus(models, **options)
    vectors.save(destination, overwrite=overwrite)
    output.show(vectors.info(), sideways=True)


def audit(
    models: Models,
    /,
    *,
    options: Annotated[Flags, AuditOptions, LoadOptions, ThreadOptions, DeviceOptions],
    output: ResultOutput = RESULT,
) -> None:
    """Test vectors for frequency effects, hubs and oddities of vocabulary."""
    output.show_result(wordhood.audit(models, **options))


def mend(
    model: Model,
    /,
    *,
    destination: Destination,
    mending: Annotated[Flags, MendOptions],
    loading: LoadFlags,
    work: Annotated[Flags, ThreadOptions, DeviceOptions],
    output: ResultOutput = RESULT,
) -> None:
    """Store a model with words dropped or remedies applied, and audit it before and after."""
    check_output(destination, "model", output.overwrite)
    before = wordhood.load(model, **loading)
    language = mending.get("language")
    if "foreign-words" not in mending.get("drop", ()):
        mending.pop("language", None)  # Then it serves the audit only.
    after = wordhood.mend(before, **mending)
    both = {"before": before, "after": after}
    result = wordhood.audit(both, language=language, **work)
    is_plain = not (output.json or output.csv or output.table)
    if output.table:
        result.part(output.table)  # A wrong name stops the command before anything is stored.
    after.save(destination, overwrite=output.overwrite)
    (replace(output, table="summary") if is_plain else output).show_result(result)
