"""Writes the pages of chosen words as a folder that any web server, or none, can show."""

from collections.abc import Sequence

from wordhood.errors import OptionError
from wordhood.explorer.parameters import Query
from wordhood.explorer.render import ASSETS, Address, Renderer
from wordhood.explorer.site import Site
from wordhood.io.folders import PathLike, write_folder
from wordhood.results import Result, Table
from wordhood.study.files import file_name
from wordhood.study.words import MOST_WORDS, separate

KIND = "site"


class _Plan:
    """Decides which addresses get a file, and keeps those that pages have linked to."""

    def __init__(self, site: Site, words: Sequence[str], passages: bool) -> None:
        self._site, self._words, self._passages = site, words, passages
        self.files: dict[str, Address] = {}

    def locate(self, address: Address) -> str | None:
        if not self._includes(address.view, address.page_query()):
            return None
        # The searched word comes first, and names are left out where they go without saying.
        pairs = sorted(address.query.pairs, key=lambda pair: pair[0] != "q")
        parts = [part for pair in pairs for part in (pair[1:] if pair[0] == "q" else pair)]
        name = f"{file_name(address.view, *parts)}.{address.format}"
        if self.files.setdefault(name, address) != address:
            name = f"{file_name(address.view, repr(pairs))}.{address.format}"
            self.files[name] = address
        return name

    def _includes(self, view: str, query: Query) -> bool:
        if view == "word":
            return query.names() == {"q"} and query.text("q") in self._words
        if view == "passages":
            is_plain = query.names() in ({"q"}, {"q", "near"}, {"q", "period"})
            return is_plain and query.text("q") in self._words and self._can_quote(query)
        stored = {"changes": "change", "audit": "audit", "report": "texts"}
        is_stored = stored.get(view, view) in self._site.results
        return query.names() <= {"all"} and (view == "index" or is_stored)

    def _can_quote(self, query: Query) -> bool:
        """A model may know words that the texts beside it lack."""
        corpus, words = self._site.corpus, [*query.texts("q"), *query.texts("near")]
        return self._passages and corpus is not None and all(map(corpus.count, words))


def export_site(
    site: Site, path: PathLike, words: Sequence[str], passages: bool, overwrite: bool
) -> None:
    """Without `words`, those of the study."""
    given = separate(words, site.model.__contains__)
    if not given and "neighbors" in site.results:
        given = site.results["neighbors"]["query"]
    site.featured = list(dict.fromkeys(map(site.model.spelled, given)))
    if not 0 < len(site.featured) <= MOST_WORDS:
        raise OptionError(f"Choose from 1 to {MOST_WORDS} words to export, with --words.")
    for word in site.featured:
        site.model[word]  # Raises if it is unknown, with close spellings.
    if not passages:
        _withhold(site, "contrast", "passages")
        _withhold(site, "texts", "documents")  # Metadata may hold abstracts, or people's details.
    plan = _Plan(site, site.featured, passages)
    renderer = Renderer(site, plan.locate)
    plan.locate(Address("index", "html", Query()))
    files = {name: source.read_bytes() for name, (_, source) in ASSETS.items()}
    while waiting := [name for name in plan.files if name not in files]:
        for name in waiting:
            address = plan.files[name]
            files[name] = renderer.render(address, renderer.page(address)).encode(errors="replace")
    write_folder(path, KIND, {"words": site.featured}, files, overwrite)


def _withhold(site: Site, name: str, part: str) -> None:
    if name in site.results:
        result = site.results[name] = Result.of(site.results[name].record())
        columns = result.parts[part].columns
        result.parts[part] = Table(
            {c: [] for c in columns}, title=f"The {part}, which were left out"
        )
