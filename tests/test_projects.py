"""Which project a command is in."""

import pytest
from conftest import git


@pytest.fixture
def repository(home):
    def create(path, remote=None):
        folder = home / path
        git(home, "init", folder)
        git(folder, "commit", "--allow-empty", "-m", f"start {path}")
        if remote:
            git(folder, "remote", "add", "origin", remote)
        return folder

    return create


def test_subfolders_worktrees_and_renamed_clones_are_one_project(lnk, home, repository):
    shop = repository("shop")
    (shop / "src").mkdir()
    git(shop, "worktree", "add", home / "hotfix")
    git(home, "clone", shop, "renamed")
    assert lnk("remember", "Orders live in Postgres", cwd=shop / "src")["project"] == "shop"
    for folder in (shop, home / "hotfix", home / "renamed", home):
        assert lnk.recalled("orders", cwd=folder) == ["orders-live-in-postgres"]
    assert lnk.recalled("orders", cwd=repository("blog")) == []
    moved = shop.rename(repository("elsewhere") / "shop")
    assert lnk.recalled("orders", cwd=moved) == ["orders-live-in-postgres"]


def test_the_remote_names_the_project_in_any_spelling(lnk, repository):
    lnk("remember", "Orders live in Postgres", cwd=repository("one", "git@example.com:Acme/Shop.git"))
    other = repository("two", "https://me:pw@example.com/acme/shop/")
    result = lnk("recall", "orders", cwd=other)
    assert (result["project"], result["count"]) == ("shop", 1)


@pytest.mark.parametrize("remotes", [(None, None), ("git@example.com:a/api", "git@example.com:b/api")])
def test_unrelated_repositories_with_one_name_are_two(lnk, repository, remotes):
    first, second = repository("a/api", remotes[0]), repository("b/api", remotes[1])
    lnk("remember", "It listens on port 80", cwd=first)
    assert lnk.recalled("port", cwd=second) == []
    lnk("remember", "It listens on port 90", cwd=second)
    assert lnk.recalled("port", cwd=first) == ["it-listens-on-port-80"]
    assert len(lnk.recalled("port", "--project", "api")) == 2


def test_the_record_in_the_repository_wins(lnk, repository):
    folder = repository("checkout", "git@example.com:a/api")
    (folder / ".link").mkdir()
    (folder / ".link/project.json").write_text('{"name": "Shop API"}')
    assert lnk("remember", "Orders live in Postgres", cwd=folder)["project"] == "shop-api"


def test_personal_habits_and_the_workspace_belong_to_no_project(lnk, repository):
    shop = repository("shop")
    assert lnk("remember", "I prefer small commits", cwd=shop)["scope"] == "user"
    for text in ("I want uv in this repo", "Never touch the legacy table", "I/O is done on the worker thread"):
        assert lnk("remember", text, cwd=shop)["scope"] == "project"
    assert lnk("remember", "Lunch is at noon", cwd=lnk.root / "wiki")["project"] == ""


def test_a_comment_in_the_config_is_no_part_of_the_name(lnk, repository):
    folder = repository("checkout")
    with (folder / ".git/config").open("a") as config:
        config.write('[remote "origin"]\n\turl = https://example.com/team/shop.git # the old mirror\n')
    assert lnk("remember", "We deploy on Tuesdays", cwd=folder)["project"] == "shop"


def test_a_clone_keeps_its_memories_when_its_remote_is_renamed_but_not_another_in_its_folder(lnk, repo):
    repo.commit({"shop.py": ""})
    repo.git("remote", "add", "origin", "git@example.com:acme/shop.git")
    repo.remember("Migrations run in the pipeline", scope="project")
    repo.git("remote", "set-url", "origin", "git@example.com:acme/storefront.git")
    assert lnk.recalled("migrations", cwd=repo.top) == ["migrations-run-in-the-pipeline"]
    repo.write({".git": None})
    repo.git("init")
    repo.git("remote", "add", "origin", "git@example.com:other/blog.git")
    repo.commit()
    assert lnk.recalled("migrations", cwd=repo.top) == []
