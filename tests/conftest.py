"""Every test gets its own HOME, with no git identity, and drives the installed `lnk` and the real `git`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from hypothesis import HealthCheck, settings

LNK = str(Path(sys.executable).with_name("lnk"))

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    for name in list(os.environ):
        if name.startswith(("GIT_", "LINK_", "XDG_", "AWS_")) or name in (
            "EDITOR",
            "VISUAL",
            "PYTHONDONTWRITEBYTECODE",
        ):
            monkeypatch.delenv(name)
    for name, value in {"HOME": home, "TMPDIR": tmp_path, "GIT_CONFIG_NOSYSTEM": 1, "NO_COLOR": 1}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(home)
    return home


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "user.name=Tester", "-c", "user.email=tester@example.com", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True, errors="replace").stdout


class Lnk:
    """`lnk`, with a default workspace of its own."""

    def __init__(self, root):
        self.root = root
        self.env = {} if root == Path.home() / "link" else {"LINK_WORKSPACE": str(root)}

    def run(self, *arguments, code=0, **options):
        options = {"input": "", **options, "env": os.environ | self.env | options.get("env", {})}
        done = subprocess.run([LNK, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def __call__(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def at_terminal(self, *arguments):
        return pexpect.spawn(
            LNK, list(arguments), env=os.environ | self.env, encoding="utf-8", timeout=60, dimensions=(50, 200)
        )

    def typed(self, *arguments):
        """Run to the end at a terminal, as a person would."""
        terminal = self.at_terminal(*arguments)
        output = terminal.read()
        terminal.close()
        assert terminal.exitstatus == 0, output
        return output

    def approved(self, text, *options):
        """Save and approve a memory, and return its file."""
        saved = self("remember", text, *options)
        self("review-memory", saved["name"])
        return self.root / saved["path"]

    def recalled(self, query, *options, **run_options):
        return [memory["name"] for memory in self("recall", query, *options, **run_options)["memories"]]

    def write(self, name, content):
        """Put a page there by hand."""
        path = self.root / "wiki/memories" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def note(self, path, content):
        """Put a note there by hand."""
        return self.write(f"../{path}", content).resolve()

    def git(self, *arguments):
        return git(self.root, *arguments)

    def subjects(self):
        return self.git("log", "--format=%s").splitlines()

    def assert_in_order(self):
        assert self.git("status", "--porcelain") == ""
        self.git("fsck", "--strict")

    def places_holding(self, word):
        """Every file, and "objects" if any git object, that holds the word in any case."""
        needle = word.lower().encode()
        files = [path for path in self.root.rglob("*") if path.is_file()]
        places = [path for path in files if needle in path.read_bytes().lower() or word.lower() in path.name.lower()]
        objects = self.git("cat-file", "--batch-all-objects", "--batch")
        return [str(path.relative_to(self.root)) for path in places] + ["objects"] * (word.lower() in objects.lower())


@pytest.fixture
def lnk(home):
    return Lnk(home / "link")


@pytest.fixture
def machine(home):
    """Makes workspaces that are set up to sync through one bare repository."""
    git(home, "init", "--bare", "remote.git")

    def create(name):
        one = Lnk(home / name)
        one("sync", "--init", "--remote", "remote.git")
        return one

    return create


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets $EDITOR to a program that replaces one piece of text with another."""

    def replacing(old, new):
        script = tmp_path / "editor.py"
        script.write_text(
            "import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n"
            f"file.write_text(file.read_text().replace({old!r}, {new!r}))"
        )
        monkeypatch.setenv("EDITOR", f"{sys.executable} {script}")

    return replacing


@pytest.fixture
def small_disk(tmp_path):
    """A real file system of 2 MB."""
    folder = tmp_path / "disk"
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a file system")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def link_page(title, text, **fields):
    """A page as Link 5.0.0 lays it out."""
    fields = {
        "memory_type": "fact",
        "scope": "user",
        "visibility": "private",
        "status": "active",
        "date_captured": '"2026-03-01T09:00:00Z"',
        "source": '"manual"',
        "review_status": "reviewed",
        "review_after": '"2099-01-01"',
        **fields,
    }
    header = "".join(f"{key}: {value}\n" for key, value in fields.items())
    source = fields["source"].strip('"')
    return (
        f'---\ntype: memory\ntitle: "{title}"\n{header}---\n\n# {title}\n\n> **TLDR:** {text.splitlines()[-1]}\n\n'
        f"## Memory\n\n{text}\n\n## Use This When\n\n- An agent needs relevant user context for future work.\n"
        f"- A future answer depends on this fact.\n\n## Source\n\n{source}\n"
    )


@pytest.fixture
def repo(home):
    """A code repository with no commits."""
    from repository import Repository

    return Repository(home / "shop")


@pytest.fixture
def caseless_disk(tmp_path):
    """A real file system that ignores letter case, as those of macOS and Windows do."""
    image, folder = tmp_path / "exfat.img", tmp_path / "caseless"
    folder.mkdir()
    with image.open("wb") as file:
        file.truncate(32 * 1024**2)
    mount = f"mkfs.exfat '{image}' && mount -t exfat-fuse -o loop '{image}' '{folder}'"
    if subprocess.run(mount, shell=True, capture_output=True).returncode:
        pytest.skip("needs exfat-fuse, and the right to mount a file system")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)
