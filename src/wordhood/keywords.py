"""The one way from a user's keywords to a function: `public` spreads its options classes out.

    @public
    def audit(models: Models, *, options: AuditOptions, loading: LoadOptions) -> Result: ...

is called as `audit(models, seed=2, limit=1000)`. Its signature and docstring show every keyword,
and `tools/write_stub.py` copies both into `__init__.pyi` for editors and type checkers.
"""

import inspect
import textwrap
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import Field, fields
from functools import wraps
from inspect import Parameter
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar, cast, get_origin

from wordhood.errors import OptionError
from wordhood.options import Options, suggestion

Function = TypeVar("Function", bound=Callable[..., Any])
First = TypeVar("First")
Returned = TypeVar("Returned")
Keywords = ParamSpec("Keywords")


def public(function: Callable[..., Returned]) -> Callable[..., Returned]:
    """Replace each keyword-only parameter that is an `Options` class by that class's keywords.

    A keyword goes to every class that has it, and an unknown one is an error. A parameter of type
    `Annotated[Thing, ThingOptions]` receives what `with options.applied()` yields.
    """
    parameters = inspect.signature(function).parameters
    classes = {name: found for name, own in parameters.items() if (found := _options_class(own))}
    explicit = {name: own for name, own in parameters.items() if name not in classes}
    specs: dict[str, Field[Any]] = {}
    for spec in (spec for options in classes.values() for spec in fields(options)):
        if spec.name not in explicit:
            specs.setdefault(spec.name, spec)
    spread = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=spec.default, annotation=spec.type)
        for name, spec in specs.items()
    ]
    signature = inspect.signature(function).replace(parameters=[*explicit.values(), *spread])

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Returned:
        _refuse_unknown(function, keywords, signature.parameters)
        given = signature.bind(*arguments, **keywords).arguments
        passed = {name: value for name, value in keywords.items() if name in explicit}
        for name, options in classes.items():
            passed[name] = options.of({key: given[key] for key in options.names() if key in given})
        with ExitStack() as stack:
            for name in classes:
                if get_origin(parameters[name].annotation) is Annotated:
                    passed[name] = stack.enter_context(passed[name].applied())
            return function(*arguments, **passed)

    cast(Any, call).__signature__ = signature
    call.__annotations__ = {
        name: own.annotation
        for name, own in signature.parameters.items()
        if own.annotation is not own.empty
    } | {"return": signature.return_annotation}
    call.__doc__ = _documented(inspect.getdoc(function) or "", specs.values())
    return call


def public_method(method: Function) -> Function:
    """For a method whose parameters are all spelled out: only explain an unknown keyword."""
    known = inspect.signature(method).parameters

    @wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        _refuse_unknown(method, keywords, known)
        return method(*arguments, **keywords)

    return cast(Function, call)


def typed_like(
    options: Callable[Keywords, Options],
) -> Callable[
    [Callable[Concatenate[First, ...], Returned]], Callable[Concatenate[First, Keywords], Returned]
]:
    """`public`, for a static method, which the stub cannot describe.

    Type checkers take its keywords from the constructor of `options`.
    """
    return public


def _options_class(parameter: Parameter) -> type[Options] | None:
    kind = parameter.annotation
    kind = kind.__metadata__[0] if get_origin(kind) is Annotated else kind
    return kind if isinstance(kind, type) and issubclass(kind, Options) else None


def _refuse_unknown(function: Any, keywords: Collection[str], known: Collection[str]) -> None:
    for name in keywords:
        if name not in known:
            hint = suggestion(name, [other for other in known if other != "self"])
            raise OptionError(f"{function.__name__} has no option {name}. {hint}")


def _documented(docstring: str, specs: Collection[Field[Any]]) -> str:
    """With a section on these options before the examples, in NumPy's style."""
    if not specs:
        return docstring
    lines = ["Other Parameters", "----------------"]
    for spec in specs:
        text = textwrap.fill(spec.metadata["help"], 88, break_on_hyphens=False)
        lines += [spec.name, textwrap.indent(text, "    ")]
    before, heading, examples = docstring.partition("\n\nExamples\n")
    return "\n".join([before, "", *lines]) + heading + examples
