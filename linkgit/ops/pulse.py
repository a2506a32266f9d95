"""A cheap sign of whether anything that the viewer shows has changed."""

from linkgit.ops import Workspace
from linkgit.store import usage
from linkgit.store.checkout import Checkout
from linkgit.store.layout import CAPTURES
from linkgit.store.scan import scan, stamp_of


def pulse(workspace: Workspace) -> dict[str, str]:
    """A value for each thing that may change: pages and proposals, the code around, raw/, and the usage ledger."""
    root, checkout = workspace.root, Checkout.around(".")
    stamps = workspace.watched_stamps() if workspace.watched_stamps else scan(root)
    others = [*(root / CAPTURES).glob("*"), *root.glob(".git/refs/heads/*")]
    return {
        "pages": f"{hash((sum(stamps.values()), *map(stamp_of, others))):x}",
        "code": checkout.head_stamp() if checkout and checkout.top != root else "",
        "raw": f"{hash(tuple(map(stamp_of, root.glob('raw/*')))):x}",
        "usage": f"{stamp_of(root / usage.FILE)}",
    }
