"""Three machines under random schedules, against a model of what must survive.

LINKGIT_SCHEDULES=5000 pytest tests/test_sync_model.py runs more of them.
"""

import os
import random
import re
import shutil
from pathlib import Path

import pygit2
import pytest
from conftest import git

from linkgit.ops import Actor, Workspace
from linkgit.ops.browse import list_memories
from linkgit.ops.edit import update
from linkgit.ops.forget import forget
from linkgit.ops.gate import Allow
from linkgit.ops.lifecycle import archive
from linkgit.ops.remember import Draft, remember
from linkgit.ops.resolve import resolve
from linkgit.ops.review import approve
from linkgit.ops.sync import set_up, sync

SCHEDULES = int(os.environ.get("LINKGIT_SCHEDULES", 200))
PERSON = Actor("person", "test")
STEPS = {"remember": 2, "add": 2, "replace": 2, "by_hand": 1, "rename": 1, "approve": 1, "archive": 1, "forget": 1}
WORD = r"word\d+x"


def words_in_objects(repo):
    return set(re.findall(WORD, " ".join(repo.odb.read(oid)[1].decode(errors="replace") for oid in repo.odb)))


class World:
    def __init__(self, folder, rng):
        self.rng, self.remote = rng, folder / "remote.git"
        self.machines = [Workspace(folder / name) for name in "abc"]
        self.owner = {}  # The memory that each acknowledged word was written to.
        self.forgotten = set()

    def new_word(self, memory_id):
        word = f"word{len(self.owner)}x"
        self.owner[word] = memory_id
        return word

    def step(self, machine, kind):
        memories = sorted(self.committed(machine), key=lambda memory: memory["text"])
        if kind == "remember" or not memories:
            word, title = self.new_word(None), f"Name {self.rng.randrange(3)}"
            self.owner[word] = remember(machine, Draft(word, title), Actor(), allow=Allow(True, True))["id"]
            return
        memory = self.rng.choice(memories)
        key, file = memory["id"], machine.root / memory["path"]
        if kind in ("add", "replace") and memory["status"] == "active":
            update(machine, key, self.new_word(key), Actor(), replace=kind == "replace")
        elif kind == "by_hand":
            file.write_text(f"{file.read_text()}{self.new_word(key)}\n")
        elif kind == "rename" and not (target := file.with_name(f"name-{self.rng.randrange(5)}.md")).exists():
            file.rename(target)
        elif kind == "approve" and memory["disputed"]:
            resolve(machine, key, PERSON, keep=self.rng.choice(["1", "2", "both"]))
        elif kind == "approve":
            approve(machine, key, PERSON)
        elif kind == "archive":
            archive(machine, key, PERSON)
        elif kind == "forget":
            forget(machine, key, PERSON, confirm=True)
            self.forgotten.add(key)

    def committed(self, machine):
        return [it for it in list_memories(machine, everything=True)["memories"] if it["path"].startswith("wiki/")]

    def settle(self):
        behind = list(self.machines)
        for _ in range(20):
            machine = behind.pop(0)
            if sync(machine, Actor())["pushed"]:
                behind += [other for other in self.machines if other != machine and other not in behind]
            if not behind:
                return
        raise AssertionError("the machines never settled")

    def check(self):
        repos = [pygit2.Repository(machine.root) for machine in self.machines]
        assert len({repo.head.peel().tree_id for repo in repos}) == 1
        living = {word for word, key in self.owner.items() if key not in self.forgotten}
        assert set(re.findall(WORD, git(self.remote, "log", "-p", "-m", "--all"))) == living
        for repo in repos:
            assert words_in_objects(repo) == living
            assert repo.status() == {}
        memories = self.committed(self.machines[0])
        assert sorted(memory["id"] for memory in memories) == sorted(set(self.owner.values()) - self.forgotten)
        assert len({memory["name"] for memory in memories}) == len(memories)
        for memory in memories:
            page = (self.machines[0].root / memory["path"]).read_text()
            assert {self.owner[word] for word in re.findall(WORD, page)} == {memory["id"]}


@pytest.mark.parametrize("seeds", [range(start, start + 10) for start in range(0, SCHEDULES, 10)], ids=str)
def test_machines_converge_and_keep_all_but_what_was_forgotten(home, seeds):
    folder = home / "world"
    git(home, "init", "--bare", "--template=", folder / "remote.git")
    start = World(folder, random.Random(0))
    for machine in start.machines:
        set_up(machine, str(start.remote), Actor())
    start.step(start.machines[0], "remember")
    start.settle()
    shutil.copytree(folder, home / "start", ignore=shutil.ignore_patterns("hooks"))
    for seed in seeds:
        print("seed", seed)
        shutil.rmtree(folder)
        shutil.copytree(home / "start", folder)
        world = World(Path(folder), random.Random(seed))
        world.owner = dict(start.owner)
        for _ in range(12):
            machine = world.rng.choice(world.machines)
            world.step(machine, *world.rng.choices(list(STEPS), list(STEPS.values())))
            if world.rng.random() < 0.35:
                sync(machine, Actor())
        world.settle()
        world.check()
