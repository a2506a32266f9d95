"""Models in ONNX form: the quality tier's encoder, and the cross-encoders that rerank and spot contradictions."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

_MOST_TOKENS = 256


class _Network:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])

    def _run(self, text: str, second: str | None = None) -> NDArray[Any]:
        """One text at a time: in a batch, a quantised model's answer would depend on the other texts."""
        tokens = self._tokenizer.encode(text, second)
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        inputs = {it.name: np.array([given[it.name]], np.int64) for it in self._session.get_inputs()}
        return np.asarray(self._session.run(None, inputs)[0][0])


class SentenceEncoder(_Network):
    def encode(self, text: str) -> list[float]:
        return list(np.atleast_2d(self._run(text)).mean(axis=0).tolist())

    def encode_question(self, question: str, weights: dict[str, float]) -> list[float]:
        return self.encode(question)


class CrossEncoder(_Network):
    def relevance(self, question: str, text: str) -> float:
        """Log odds that the text answers the question."""
        return float(self._run(question, text)[-1])

    def contradiction(self, one: str, other: str) -> float:
        """The chance that the two cannot both hold."""
        labels = json.loads((self._folder / "config.json").read_bytes())["id2label"]
        odds = np.exp(self._run(one, other))
        return float(odds[[labels[str(at)].lower() for at in range(len(odds))].index("contradiction")] / odds.sum())
