"""A trained classifier and its labels, as a package ships them in its data folder."""

import gzip
from functools import cached_property
from importlib.resources import files
from typing import Any

import orjson
import xxhash

from saijiki.models.online import Logistic, Model


class Shipped:
    """model.json.gz maps each question to its weights; labels.tsv has id, first, then and class; and
    frozen.jsonl.gz has the class and features of labels, to rehearse in stores that never saw their pairs.
    """

    def __init__(self, package: str) -> None:
        self._folder = files(package) / "data"

    def model(self) -> Model:
        """A copy of the weights that is free to learn."""
        return {question: logistic.copy() for question, logistic in self.trained.items()}

    @cached_property
    def labels(self) -> dict[str, str]:
        lines = (self._folder / "labels.tsv").read_text("utf-8").splitlines()
        return {line.partition("\t")[0]: line.rpartition("\t")[2] for line in lines if not line.startswith("#")}

    @cached_property
    def frozen(self) -> list[dict[str, Any]]:
        return [
            orjson.loads(line) for line in gzip.decompress((self._folder / "frozen.jsonl.gz").read_bytes()).splitlines()
        ]

    @cached_property
    def fingerprint(self) -> str:
        return xxhash.xxh3_64_hexdigest(
            b"".join((self._folder / name).read_bytes() for name in ("model.json.gz", "labels.tsv"))
        )

    @cached_property
    def trained(self) -> Model:
        states = orjson.loads(gzip.decompress((self._folder / "model.json.gz").read_bytes()))
        return {question: Logistic(**state) for question, state in states.items()}
