"""Writes the pages of chosen words as a folder that any web server, or none, can show."""

from collections.abc import Sequence

from wordhood.core.errors import OptionError
from wordhood.core.folders import PathLike, write_folder
from wordhood.core.result import Result
from wordhood.core.table import Table
from wordhood.explorer.query import Query
from wordhood.explorer.rendering import ASSETS, Address, Renderer
from wordhood.explorer.site import Site
from wordhood.study.files import file_name
from wordhood.study.options import MOST_WORDS, separate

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
        if view in ("word", "passages"):
            allowed = [{"q"}, *([{"q", "near"}, {"q", "period"}] if view == "passages" else [])]
            is_wanted = view == "word" or self._passages
            return is_wanted and query.names() in allowed and query.text("q") in self._words
        stored = {"changes": "change", "audit": "audit", "report": "texts"}
        is_stored = stored.get(view, view) in self._site.results
        return query.names() <= {"all"} and (view == "index" or is_stored)


def export_site(
    site: Site, path: PathLike, words: Sequence[str], passages: bool, overwrite: bool
) -> None:
    """Without `words`, those of the study."""
    given = separate(words, site.model.__contains__)
    if not given and "neighbors" in site.results:
        given = site.results["neighbors"]["query"]
    site.featured = list(dict.fromkeys(map(site.spelled, given)))
    if not 0 < len(site.featured) <= MOST_WORDS:
        raise OptionError(f"Choose from 1 to {MOST_WORDS} words to export, with --words.")
    for word in site.featured:
        site.model[word]  # Raises if it is unknown, with close spellings.
    if not passages and "contrast" in site.results:
        contrast = site.results["contrast"] = Result.of(site.results["contrast"].record())
        contrast.parts["passages"] = Table({"passage": []}, title="Passages, which were left out")
    plan = _Plan(site, site.featured, passages)
    renderer = Renderer(site, plan.locate)
    plan.locate(Address("index", "html", Query()))
    files = {name: source.read_bytes() for name, (_, source) in ASSETS.items()}
    while waiting := [name for name in plan.files if name not in files]:
        for name in waiting:
            address = plan.files[name]
            files[name] = renderer.render(address, renderer.page(address)).encode(errors="replace")
    write_folder(path, KIND, {"words": site.featured}, files, overwrite)
