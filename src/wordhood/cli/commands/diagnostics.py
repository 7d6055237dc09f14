"""Commands that show what is wrong with a model, and mend it."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wordhood
from wordhood.cli.flags import (
    Destination,
    DeviceFlags,
    EitherFlags,
    LoadFlags,
    Model,
    Models,
    Overwrite,
    Quiet,
    ResourceFlags,
    Threads,
    flags,
    given,
)
from wordhood.cli.output import RESULT, TEXT, Output, ResultOutput
from wordhood.diagnostics.audit.audit import AuditOptions
from wordhood.diagnostics.mend import MendOptions
from wordhood.diagnostics.reliability.reliability import ReliabilityOptions
from wordhood.diagnostics.survival import SurvivalOptions
from wordhood.io.folders import check_output
from wordhood.vectors.load import named_models
from wordhood.vectors.options import LoadOptions

if TYPE_CHECKING:
    AuditFlags = Any
    MendFlags = Any
    ReliabilityFlags = Any
    SurvivalFlags = Any
else:
    AuditFlags = flags("Audit", {"": AuditOptions})
    MendFlags = flags("Mending", {"": MendOptions})
    ReliabilityFlags = flags("Comparison", {"": ReliabilityOptions})
    SurvivalFlags = flags("Training", {"": SurvivalOptions})


def reliability(
    models: Models,
    /,
    *,
    threads: Threads = None,
    quiet: Quiet = False,
    comparing: ReliabilityFlags = None,
    resources: DeviceFlags = None,
    loading: LoadFlags = None,
    output: ResultOutput = RESULT,
) -> None:
    """Measure how far neighbours agree between a model's replicates, or between models."""
    settings = given(comparing, resources, loading)
    output.show_result(
        wordhood.reliability(models, threads=threads, progress=not quiet, **settings)
    )


def audit(
    models: Models,
    /,
    *,
    threads: Threads = None,
    quiet: Quiet = False,
    auditing: AuditFlags = None,
    resources: DeviceFlags = None,
    loading: LoadFlags = None,
    output: ResultOutput = RESULT,
) -> None:
    """Test vectors for frequency effects, hubs and oddities of vocabulary."""
    settings = given(auditing, resources, loading)
    output.show_result(wordhood.audit(models, threads=threads, progress=not quiet, **settings))


def mend(
    model: Model,
    /,
    *,
    destination: Destination,
    threads: Threads = None,
    quiet: Quiet = False,
    mending: MendFlags = None,
    resources: DeviceFlags = None,
    loading: LoadFlags = None,
    output: ResultOutput = RESULT,
) -> None:
    """Store a model with words dropped or remedies applied, and audit it before and after."""
    check_output(destination, "model", output.overwrite)
    before, settings = wordhood.load(model, **given(loading)), given(mending)
    after = wordhood.mend(before, **settings)
    both, language = {"before": before, "after": after}, settings.get("language")
    result = wordhood.audit(
        both, language=language, threads=threads, progress=not quiet, **given(resources)
    )
    is_plain = not (output.json or output.csv or output.table)
    if output.table:
        result.part(output.table)  # A wrong name stops the command before anything is stored.
    after.save(destination, overwrite=output.overwrite)
    (replace(output, table="summary") if is_plain else output).show_result(result)


def consensus(
    models: Models,
    /,
    *,
    destination: Destination,
    threads: Threads = None,
    overwrite: Overwrite = False,
    quiet: Quiet = False,
    loading: LoadFlags = None,
    output: Output = TEXT,
) -> None:
    """Store the mean of a model and its replicates, or of several models, once they are aligned."""
    check_output(destination, "model", overwrite)
    vectors = wordhood.consensus(models, threads=threads, progress=not quiet, **given(loading))
    vectors.save(destination, overwrite=overwrite)
    output.show(vectors.info(), sideways=True)


def survival(
    source: Path,
    words: list[str],
    /,
    *,
    against: list[Path] | None = None,
    threads: Threads = None,
    quiet: Quiet = False,
    training: SurvivalFlags = None,
    resources: ResourceFlags = None,
    reading: EitherFlags = None,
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
    settings = given(training, resources, reading)
    loading = {
        name: settings.pop(name) for name in LoadOptions.names() if against and name in settings
    }
    opened = named_models([source, *against], LoadOptions.of(loading)) if against else source
    output.show_result(
        wordhood.survival(opened, words, threads=threads, progress=not quiet, **settings)
    )
