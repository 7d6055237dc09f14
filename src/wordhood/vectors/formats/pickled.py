"""Refuses pickled models, since opening one runs whatever code it holds."""

import re
from typing import NoReturn

from wordhood.vectors.formats.entries import Entries


def recognises(head: bytes) -> bool:
    return bool(
        re.match(rb"\x80[\x02-\x05]|c(?:copy_?reg|gensim[\w.]*|numpy[\w.]*)\n|\([dl]p\d", head)
    )


def read(entries: Entries) -> NoReturn:
    raise entries.error(
        None,
        "is a pickle, which could run any code, so wordhood does not open it. If it is a gensim "
        "model that you trust, export it in Python, then load vectors.bin:\n"
        f"import gensim; m = gensim.utils.SaveLoad.load({entries.file.place!r}); "
        "getattr(m, 'wv', m).save_word2vec_format('vectors.bin', binary=True)",
    )
