"""The end of an agent's session: proposals from what the person said, and a check that our words arrived."""

from linkgit.ops import Result
from linkgit.ops.session import Session


def close(session: Session, transcript: str) -> Result:
    return {}
