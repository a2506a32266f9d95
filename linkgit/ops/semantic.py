"""The optional models: setting them up, and saying which are in use."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec

from linkgit.errors import LinkError
from linkgit.ops import Result, Workspace
from linkgit.recall.meaning import Meaning, embedded
from linkgit.recall.search import gists
from linkgit.recall.second_opinion import THRESHOLD
from linkgit.semantic import loading
from linkgit.semantic.shelf import ROLES, Model, in_use, installed, shelf
from linkgit.store.index import EVERYTHING, reading
from linkgit.store.vector_cache import discard_vectors
from linkgit.wiki.passages import sections


def status(workspace: Workspace) -> Result:
    models = {role: _state(role) for role in ROLES}
    tier = next((role for role in ("quality", "fast") if models[role]["enabled"]), "")
    return {
        "enabled": bool(tier),
        "mode": "hybrid" if tier else "lexical",
        "tier": tier or "lexical",
        "models": models,
        "contradiction_flags": models["nli"] | {"threshold": THRESHOLD},
        "folder": str(shelf()),
        "errors": [state["reason"] for state in models.values() if state["is_broken"]],
        "next": "" if tier else workspace.command("semantic", setup=True),
    }


def has_quality_extra() -> bool:
    return find_spec("onnxruntime") is not None


def set_up(workspace: Workspace, sources: Mapping[str, str]) -> Result:
    """Fetch the models that `sources` has, by hub name or folder; an empty name means the one in use, or the default.

    The fast model is always wanted, and the quality model if its extra is installed. One that fails stops no other.
    """
    from linkgit.semantic.download import install

    has_extra = has_quality_extra()
    damaged = {role: "" for role in ROLES if _state(role)["is_broken"]}
    errors = []
    for role, source in {"fast": "", **({"quality": ""} if has_extra else {}), **damaged, **sources}.items():
        current = installed(role)
        if current and not source and role not in damaged:
            continue
        if role != "fast" and not has_extra:
            errors.append(f"The {role} model needs the `quality` extra. {loading.INSTALL_EXTRA}")
            continue
        source = source or (current and current.name) or ROLES[role].default
        try:
            with workspace.doing(f"Fetching {source}"):
                install(role, source)
        except LinkError as error:
            errors.append(f"{error.cause} {error.hint}")
    return status(workspace) | {"embedded": embed_all(workspace), "errors": errors}


def rebuild(workspace: Workspace) -> Result:
    workspace.require()
    discard_vectors(workspace)
    count = embed_all(workspace)
    return status(workspace) | {"embedded": count}


def remove(workspace: Workspace) -> Result:
    from linkgit.semantic.download import remove_all

    remove_all()
    discard_vectors(workspace)
    return status(workspace)


def embed_all(workspace: Workspace) -> int:
    """Give everything its vector from the best model, and load the reranker. Returns how many have one."""
    meaning = Meaning()
    model = next((it for it in meaning.encoders if not _fault(it)), None)
    if not model or not workspace.exists():
        return 0
    with reading(workspace) as index, loading.using(model), workspace.doing("Making vectors"):
        shelves = gists(index, EVERYTHING), sections(index.graph(), workspace)
        for texts in shelves:
            embedded(model, texts, progress=lambda left: workspace.report(f"Making vectors: {left:,} to go"))
    meaning.relevance("ready", ["ready"])
    return sum(len(texts.keys) for texts in shelves)


def warm_up(workspace: Workspace) -> None:
    """For a server: load the models and make any missing vectors in the background, before a recall needs them."""

    def work() -> None:
        with suppress(LinkError, OSError):
            embed_all(workspace)

    threading.Thread(target=work, daemon=True).start()


def _state(role: str) -> Result:
    model = installed(role)
    fault = _fault(model) if model else ""
    reason = fault or ("not set up" if not model else "" if in_use(role) else "switched off")
    return {"enabled": not reason, "reason": reason, "model": model.name if model else "", "is_broken": bool(fault)}


def _fault(model: Model) -> str:
    try:
        with loading.using(model):
            if model.fingerprint != loading.fingerprint(model.role, model.folder):
                raise OSError("its files have changed")
    except loading.ModelError as error:
        return f"{error.cause} {error.hint}"
    return ""
