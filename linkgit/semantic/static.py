"""The fast tier: a model2vec table, laid out so that a new process reads only the rows it needs, without NumPy."""

import sqlite3
from array import array
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from linkgit.semantic.vectors import blend

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_TABLE = "tokens.sqlite"
_MOST_TOKENS = 512


def lay_out(source: str, folder: Path) -> None:
    """Copy a model2vec model, from the hub or a folder. A word that is one token can be found by its spelling."""
    from model2vec import StaticModel

    model = StaticModel.from_pretrained(source)
    tokenizer = model.tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    table = model.embedding if model.token_mapping is None else model.embedding[model.token_mapping]
    table = (table if model.weights is None else table * model.weights[:, None]).astype("float32")
    spellings = [token.lstrip("▁Ġ") for token in model.tokens]
    whole = {
        encoded.ids[0]: spelling
        for spelling, encoded in zip(
            spellings, tokenizer.encode_batch(spellings, add_special_tokens=False), strict=True
        )
        if len(encoded.ids) == 1
    }
    rows = ((at, whole.get(at), row.tobytes()) for at, row in enumerate(table) if at != model.unk_token_id)
    with closing(sqlite3.connect(folder / _TABLE)) as db, db:
        db.execute("CREATE TABLE tokens (id INTEGER PRIMARY KEY, word TEXT UNIQUE, vector BLOB)")
        db.executemany("INSERT INTO tokens VALUES (?, ?, ?)", rows)


class StaticEncoder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._db = sqlite3.connect(f"{(folder / _TABLE).as_uri()}?immutable=1", uri=True, check_same_thread=False)

    def encode(self, text: str) -> list[float]:
        tokens = self._tokenizer.encode(text, add_special_tokens=False).ids[:_MOST_TOKENS]
        return [*map(sum, zip(*filter(None, (self._row("id", token) for token in tokens)), strict=True))]

    def encode_question(self, question: str, weights: dict[str, float]) -> list[float]:
        """A table knows no grammar, so a question is its words, the rarer ones counting more.

        Loading the tokenizer takes longer than the rest of a search, and most words need none.
        """
        return blend((self._whole(word.lower()) or self.encode(word), it) for word, it in weights.items())

    def _whole(self, word: str) -> Sequence[float]:
        return self._row("word", word) or self._row("word", word.removesuffix("s"))

    def _row(self, column: str, key: str | int) -> Sequence[float]:
        found = self._db.execute(f"SELECT vector FROM tokens WHERE {column} = ?", (key,)).fetchone()
        return array("f", found[0] if found else b"")

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self._folder / "tokenizer.json"))
