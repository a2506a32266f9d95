"""Run as a program: forks writers and kills each at a random moment, checking the workspace after every kill."""

import os
import random
import signal
import subprocess
import sys
import time

from linkgit.ops import Actor, Workspace
from linkgit.ops.browse import list_memories
from linkgit.ops.edit import update
from linkgit.ops.forget import forget
from linkgit.ops.remember import Draft, remember
from linkgit.ops.review import approve
from linkgit.ops.setup import init


def write_forever(workspace, round_, acknowledge):
    for step in range(1000):
        word = f"w{round_}x{step}"
        if round_ % 10 == 9:
            remember(workspace, Draft(f"doomed{word}"), Actor())
            forget(workspace, f"doomed{word}", Actor(), confirm=True)
            continue
        remember(workspace, Draft(f"old{word}"), Actor())
        acknowledge(f"old{word}")
        remember(workspace, Draft(f"new{word}", supersedes=f"old{word}", enforce=["read: x"]), Actor())
        acknowledge(f"new{word}")
        approve(workspace, f"new{word}", Actor())
        update(workspace, f"new{word}", f"more{word}", Actor())
        acknowledge(f"more{word}")


def kill_one(workspace, round_, delay):
    """Returns the words whose writes were acknowledged."""
    read_end, write_end = os.pipe()
    if (child := os.fork()) == 0:
        write_forever(workspace, round_, lambda word: os.write(write_end, f"{word}\n".encode()))
    os.close(write_end)
    time.sleep(delay)
    os.kill(child, signal.SIGKILL)
    assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "the writer failed by itself"
    with open(read_end) as pipe:
        return pipe.read().split()


def main(kills, seed):
    workspace, rng, acknowledged, interrupted = Workspace.find(), random.Random(seed), set(), 0
    init(workspace, Actor())
    remember(workspace, Draft("warm up"), Actor())
    for round_ in range(kills):
        acknowledged.update(kill_one(workspace, round_, rng.uniform(0, 0.6 if round_ % 10 == 9 else 0.08)))
        interrupted += any(workspace.state.glob("*.journal"))
        if round_ % 2:
            remember(workspace, Draft(f"next{round_}"), Actor())
        memories = {it["name"]: it for it in list_memories(workspace, everything=True)["memories"]}
        assert acknowledged <= {word for memory in memories.values() for word in memory["text"].split()}
        assert all(memories[it["supersedes"]]["status"] == "archived" for it in memories.values() if it["supersedes"])
        assert subprocess.check_output(["git", "-C", workspace.root, "status", "--porcelain"]) == b""
    print(len(acknowledged), interrupted)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
