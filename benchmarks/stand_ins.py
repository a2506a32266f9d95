"""Make models that a mirror of the hub may lack out of ones that it has, for `lnk semantic --setup` to read.

    python benchmarks/stand_ins.py FOLDER [fast] [rerank] [nli]

`fast` is a model2vec table distilled from all-MiniLM-L6-v2. The other two are the usual models' own weights, exported
to ONNX, which needs `pip install torch transformers onnx onnxscript`.
"""

import sys
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from model2vec import StaticModel
from tokenizers import Tokenizer

ENCODER = "Xenova/all-MiniLM-L6-v2"
CROSS_ENCODERS = {"rerank": "cross-encoder/ms-marco-MiniLM-L6-v2", "nli": "cross-encoder/nli-deberta-v3-xsmall"}
DIMENSIONS = 256


def distil(folder: Path) -> None:
    """Encode each token alone, keep the main components, and weigh tokens by their rank in the vocabulary."""
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model_quantized.onnx"))
    first, last = tokenizer.encode("").ids
    framed = np.array([[first, token, last] for token in range(tokenizer.get_vocab_size())])
    table = np.concatenate(
        [
            session.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0].mean(1)
            for ids in np.array_split(framed, 100)
        ]
    )
    table -= table.mean(0)
    table = table @ np.linalg.eigh(table.T @ table)[1][:, -DIMENSIONS:]
    commonest = tokenizer.token_to_id("the")
    share = 1 / (2 + (np.arange(len(table)) - commonest).clip(0))
    weights = 1e-4 / (1e-4 + share / share[commonest:].sum())
    StaticModel((table * weights[:, None]).astype(np.float32), tokenizer, normalize=True).save_pretrained(folder)


def export(name: str, folder: Path) -> None:
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    model, tokenizer = AutoModelForSequenceClassification.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    model.config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    sample = dict(tokenizer(["one", "two words"], ["three", "and four"], padding=True, return_tensors="pt"))
    order = [key for key in ("input_ids", "attention_mask", "token_type_ids") if key in sample]
    axes, exact = {key: {0: "batch", 1: "tokens"} for key in order}, folder / "exact.onnx"
    torch.onnx.export(model.eval(), (), exact, kwargs=sample, input_names=order, dynamic_axes=axes, dynamo=False)
    quantize_dynamic(exact, folder / "model_quantized.onnx", per_channel=True, reduce_range=True)
    exact.unlink()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    for role in sys.argv[2:] or ("fast", *CROSS_ENCODERS):
        target = Path(sys.argv[1], role)
        distil(target) if role == "fast" else export(CROSS_ENCODERS[role], target)
