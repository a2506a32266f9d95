"""Commands for the optional models, and for measuring recall."""

import click

from linkgit.cli import text
from linkgit.cli.base import actor, command, project_option
from linkgit.ops import Result, Workspace

_JOBS = {"fast": "fast tier", "quality": "quality tier", "rerank": "reranker", "nli": "contradictions"}


def offer_model(workspace: Workspace) -> Result:
    """Nothing is downloaded unless a person says yes."""
    from linkgit.ops import semantic

    state = semantic.status(workspace)
    is_new = not any(it["model"] for it in state["models"].values())
    models = "two small models (55 MB)" if semantic.has_quality_extra() else "a small model (30 MB)"
    question = f"Download {models}, so that recall also finds what is worded differently?"
    if not is_new or actor().kind != "person" or not click.confirm(question, default=True, err=True):
        return state
    return semantic.set_up(workspace, {})


def in_short(result: Result, details: str = "") -> str:
    matches = f"words and meaning, with the {result['tier']} tier" if result["enabled"] else "words only"
    return text.lines(
        f"Recall matches {matches}.",
        details,
        *map(text.caution, result["errors"]),
        text.inert(f"To match meaning too: {result['next']}") if result["next"] and not result["errors"] else None,
    )


def _described(result: Result) -> str:
    rows = [
        [f"  {_JOBS[role]}", it["model"] or "-", "damaged" if it["is_broken"] else it["reason"] or "ready"]
        for role, it in result["models"].items()
    ]
    made = f"Vectors ready: {result['embedded']:,}." if result.get("embedded") else None
    return in_short(result, text.lines(text.table(rows), made))


@command("semantic", _described, ok=lambda result: not result["errors"])
@click.option("--setup", is_flag=True, help="Download the fast model, and the quality one if its extra is installed.")
@click.option("--rerank", is_flag=True, help="With --setup: the reranker too.")
@click.option("--nli", is_flag=True, help="With --setup: the model that flags likely contradictions too.")
@click.option("--model", "fast", envvar="LINK_SEMANTIC_MODEL", metavar="NAME", help="A model2vec name or folder.")
@click.option("--quality-model", envvar="LINK_QUALITY_MODEL", metavar="NAME", help="An ONNX sentence encoder.")
@click.option("--rerank-model", envvar="LINK_RERANK_MODEL", metavar="NAME", help="An ONNX cross-encoder.")
@click.option("--nli-model", envvar="LINK_NLI_MODEL", metavar="NAME", help="An ONNX inference model.")
@click.option("--rebuild", is_flag=True, help="Make every vector again.")
@click.option("--remove", is_flag=True, help="Delete the models and vectors.")
def semantic(
    workspace: Workspace, setup: bool, rerank: bool, nli: bool, rebuild: bool, remove: bool, **models: str | None
) -> Result:
    """Let recall match meaning as well as words.

    Without options, it says which models are in use. Only --setup downloads.

    Example: lnk semantic --setup
    """
    from linkgit.ops import semantic

    sources = {role: "" for role, is_wanted in (("rerank", rerank), ("nli", nli)) if is_wanted}
    sources |= {option.removesuffix("_model"): name for option, name in models.items() if name}
    result = semantic.remove(workspace) if remove else semantic.status(workspace)
    if setup:
        result = semantic.set_up(workspace, sources)
    elif missing := [role for role, name in sources.items() if not result["models"][role]["model"]]:
        result["errors"].append(f"The {missing[0]} model is not set up. Add --setup to download it.")
    return semantic.rebuild(workspace) | {"errors": result["errors"]} if rebuild else result


def _measured(result: Result) -> str:
    packet, own = result["packet"], result["self_test"]
    return text.paragraphs(
        text.inert(f'{text.counted(result["memory_count"])}, {result["tier"]} tier. Asked: "{result["query"]}"'),
        text.table([[step, f"{ms:,.1f} ms"] for step, ms in result["timings_ms"].items()]),
        f"The {result['budget']} packet has {text.counted(packet['count'])} in {packet['tokens']:,} tokens; "
        f"all the pages come to {packet['workspace_tokens']:,}.",
        own["asked"]
        and f"Asked for by three of its own words, a memory came first {own['first']} times in {own['asked']}, "
        f"and among the first ten {own['in_ten']} times.",
    )


@command("benchmark", _measured)
@click.argument("query", default="")
@click.option("--budget", default="small", metavar="SIZE", help="micro, small, medium or large.")
@project_option
def benchmark(workspace: Workspace, query: str, budget: str, project: str) -> Result:
    """Time recall on your workspace, and count its tokens.

    Example: lnk benchmark "agent memory"
    """
    from linkgit.ops.benchmark import benchmark

    return benchmark(workspace, query, budget=budget, project=project)
