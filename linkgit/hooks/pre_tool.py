"""`lnk hook pre-tool`. It runs before every tool call, so it reads the copy of the rules, and loads the operations
only to renew that copy or to test a rule's fences."""

from linkgit.enforce import book
from linkgit.enforce.decision import rules_met
from linkgit.hooks import envelopes
from linkgit.hooks.event import Event
from linkgit.store import usage

_FENCES = ("project", "applies_when", "expires_at")


def pre_tool(root: str, event: Event, options: dict[str, str]) -> str:
    line, touched = event.line, event.touched
    if not line and not touched:
        return ""
    if (rules := book.read(root)) is None:
        from linkgit.ops.enforcement import rules_in_force

        rules = rules_in_force(root)
    met = rules_met(rules, root, line=line, touched=touched, folder=event.working_folder)
    if any(rule.get(fence) for rule in met for fence in _FENCES):
        from linkgit.ops.enforcement import applying_at

        met = applying_at(
            root, met, line=line, touched=touched, folder=event.working_folder, project=options.get("--project", "")
        )
    if not met:
        return ""
    rule = met[0]
    verdict = "deny" if rule["rule"].startswith("deny") else "ask"
    if verdict == "ask" and envelopes.is_asked_elsewhere(event):
        return ""
    reason = (
        f'The person\'s memory {rule["name"]} says: "{rule["text"]}" (rule: {rule["rule"]})'
        if rule["name"]
        else f"This call {rule['text']}."
    )
    if verdict == "ask" and not envelopes.can_ask(event):
        verdict, reason = (
            "deny",
            f"{reason} It needs their OK, which cannot be asked for here. They can do it themselves.",
        )
    usage.record(
        root, "enforce", [rule["name"]] if rule["name"] else [], surface="hook", session=event.session, decision=verdict
    )
    return envelopes.decision(event, verdict, reason)
