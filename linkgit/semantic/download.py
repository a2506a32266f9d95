"""Putting a model on the shelf, from the hub or from a folder. It replaces the old one once it is seen to work."""

import json
import os
import re
import shutil
import statistics
import tempfile
from contextlib import suppress
from pathlib import Path

from linkgit.errors import LinkError
from linkgit.semantic import loading, static, vectors
from linkgit.semantic.shelf import ROLES, Model, installed, label_of, shelf

_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # Smallest first.
_UNRELATED = (
    "The soup needs more salt.",
    "Invoices are due within thirty days.",
    "Squash your commits before merging.",
    "Her train leaves at dawn.",
    "Granite is harder than marble.",
    "The choir rehearses in the chapel.",
)


def install(role: str, source: str) -> Model:
    is_local = os.path.isdir(os.path.expanduser(source))
    if not is_local and (os.path.isabs(source) or source.startswith((".", "~"))):
        raise LinkError(f"There is no folder {source}.", "Name a folder that holds the model, or a model on the hub.")
    source = os.path.abspath(os.path.expanduser(source)) if is_local else source
    shelf().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=shelf()) as scratch:
        folder = Path(scratch, "model")
        folder.mkdir()
        try:
            (static.lay_out if role == "fast" else _copy_network)(source, folder)
            model = _described(role, source, folder)
        except Exception as error:  # The hub's client and the runtimes have many kinds.
            reason = re.split(r"\.\s|\n| \(Request ID", str(error).strip())[0][:200].rstrip(".")
            hint = "Check the name and the network, or name a folder that holds the model."
            raise LinkError(f"The {role} model {source} could not be set up ({reason}).", hint) from None
        shutil.rmtree(model.folder, ignore_errors=True)
        folder.rename(model.folder)
        Path(scratch, "label").write_text(json.dumps(model._asdict()), encoding="ascii")
        Path(scratch, "label").replace(label_of(role))
    _drop_unused()
    return model


def remove_all() -> None:
    shutil.rmtree(shelf(), ignore_errors=True)


def _copy_network(source: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download, list_repo_files

    is_local = Path(source).is_dir()
    names = [name for name in _NETWORKS if Path(source, name).exists()] if is_local else list_repo_files(source)
    if not (network := next((name for name in _NETWORKS if name in names), None)):
        raise FileNotFoundError("it has no model.onnx")
    for name, ours in ((network, "model.onnx"), ("tokenizer.json",) * 2, ("config.json",) * 2):
        shutil.copyfile(Path(source, name) if is_local else hf_hub_download(source, name), folder / ours)


def _described(role: str, name: str, folder: Path) -> Model:
    """Runs the model, which shows that it suits its role."""
    model = Model(
        role, name, loading.fingerprint(role, folder), {it.name: it.stat().st_size for it in folder.iterdir()}
    )
    if role in ("fast", "quality"):
        found = [*map(vectors.packed, map(loading.encoder.__wrapped__(role, folder).encode, _UNRELATED))]
        cosines = [cosine for at, one in enumerate(found) for cosine in vectors.cosines(one, found[:at])]
        return model._replace(unrelated=statistics.fmean(cosines))
    labels = {it.lower() for it in json.loads((folder / "config.json").read_bytes()).get("id2label", {}).values()}
    if ("contradiction" in labels) != (role == "nli"):
        raise ValueError("it was trained for another job")
    network = loading.cross_encoder.__wrapped__(folder)
    (network.contradiction if role == "nli" else network.relevance)(*_UNRELATED[:2])
    return model


def _drop_unused() -> None:
    used = {model.folder for model in map(installed, ROLES) if model}
    for folder in {folder for role in ROLES for folder in shelf().glob(f"{role}-*")} - used:
        with suppress(OSError):
            shutil.rmtree(folder)
