"""Sync over a real sshd and a real HTTP git server, both on loopback."""

import base64
import getpass
import http.server
import os
import shutil
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest
from conftest import Lnk, git

from linkgit.errors import LinkError
from linkgit.ops import Actor, Workspace
from linkgit.ops.sync import sync
from linkgit.sync import transport

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def new_key(path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return Path(f"{path}.pub").read_text()


def share_one_memory(home, url):
    a, b = Lnk(home / "a"), Lnk(home / "b")
    for one in (a, b):
        one("sync", "--init", "--remote", url)
    a("remember", "Lunch is at noon")
    a("sync")
    assert b("sync")["received"] == ["lunch-is-at-noon"]
    a("remember", "Standup is optional")
    return a


def assert_fails_cleanly(one, home, cause):
    before = one.git("for-each-ref"), git(home / "remote.git", "for-each-ref")
    assert cause in one.run("sync", code=1).stderr
    assert (one.git("for-each-ref"), git(home / "remote.git", "for-each-ref")) == before


@pytest.fixture
def sshd(home):
    if not SSHD:
        pytest.skip("needs OpenSSH's sshd")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    port = free_port()
    (home / "authorized").write_text(new_key(home / "client_key"))
    (home / "known_hosts").write_text(f"[127.0.0.1]:{port} {new_key(home / 'host_key')}")
    (home / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {home}/host_key\nAuthorizedKeysFile {home}/authorized\n"
        "StrictModes no\nPidFile none\nUsePAM no\n"
    )
    (home / "ssh_config").write_text(
        f"Host memory-box\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\nIdentityFile {home}/client_key\n"
        f"IdentitiesOnly yes\nUserKnownHostsFile {home}/known_hosts\n"
    )
    git(home, "config", "--global", "core.sshCommand", f"ssh -F {home}/ssh_config")  # ssh does not look at $HOME.
    with subprocess.Popen([SSHD, "-D", "-f", home / "sshd_config"]) as server:
        for _ in range(200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield server
        server.terminate()


def test_ssh_with_a_host_alias(home, sshd):
    git(home, "init", "--bare", "remote.git")
    a = share_one_memory(home, f"memory-box:{home}/remote.git")
    known = (home / "known_hosts").read_text()
    (home / "known_hosts").write_text(f"{known.split()[0]} {new_key(home / 'other_key')}")
    assert_fails_cleanly(a, home, "host key has changed")
    (home / "known_hosts").write_text("")
    assert_fails_cleanly(a, home, "host key is not known")
    (home / "known_hosts").write_text(known)
    (home / "authorized").write_text("")
    assert_fails_cleanly(a, home, "did not accept your credentials")
    sshd.terminate()
    sshd.wait()
    assert_fails_cleanly(a, home, "cannot be reached")


class GitOverHttp(http.server.BaseHTTPRequestHandler):
    """git's own `http-backend`, behind a password."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Authorization") != "Basic " + base64.b64encode(b"me:right").decode():
            self.wfile.write(b"HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm=git\r\n\r\n")
            return
        path, _, query = self.path.partition("?")
        env = {"PATH_INFO": path, "QUERY_STRING": query, "REQUEST_METHOD": self.command, "REMOTE_USER": "me"}
        env |= {"CONTENT_TYPE": self.headers.get("Content-Type", ""), "GIT_HTTP_EXPORT_ALL": "1"}
        env |= {"GIT_PROJECT_ROOT": os.environ["HOME"], "HTTP_CONTENT_ENCODING": self.headers["Content-Encoding"] or ""}
        answer = subprocess.run(["git", "http-backend"], input=body, env=os.environ | env, capture_output=True).stdout
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer)

    do_POST = do_GET


def test_http_with_a_credential_helper(home, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    git(home, "init", "--bare", "remote.git")
    git(home, "config", "--global", "credential.helper", "store")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), GitOverHttp) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        (home / ".git-credentials").write_text(f"http://me:right@{host}\n")
        a = share_one_memory(home, f"http://{host}/remote.git")
        (home / ".git-credentials").write_text(f"http://me:wrong@{host}\n")
        assert_fails_cleanly(a, home, "did not accept your credentials")
        assert_fails_cleanly(a, home, "did not accept your credentials")  # Now there are none, and it must not ask.
        server.shutdown()


def test_a_server_that_never_answers_does_not_hang_an_unattended_sync(lnk, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(transport, "SILENCE_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        lnk("sync", "--init", "--remote", f"http://me:hidden@127.0.0.1:{silent.getsockname()[1]}/x.git")
        with pytest.raises(LinkError, match="cannot be reached") as failure:
            sync(Workspace(lnk.root), Actor())
    assert "hidden" not in str(failure.value)
