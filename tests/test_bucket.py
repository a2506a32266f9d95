"""Sync through a real S3 server, SeaweedFS, on loopback. It is skipped unless `weed` is on the PATH."""

import http.server
import shutil
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from conftest import Lnk, git

SECRET = "ghp_" + "a1B2c3D4e5" * 4


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@pytest.fixture
def s3(tmp_path, monkeypatch):
    """A client of a new server that has the bucket `memory`."""
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    settings = {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test", "EC2_METADATA_DISABLED": "true"}
    settings |= {"ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}", "DEFAULT_REGION": "us-east-1"}
    for name, value in settings.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    (tmp_path / "weed").mkdir()
    command = ["weed", "server", "-s3", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-dir=.", "-master.volumeSizeLimitMB=8"]
    command += ["-master.peers=none", "-master.telemetry=false", "-s3.port.iceberg=0"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    with subprocess.Popen(command, cwd=tmp_path / "weed", stderr=subprocess.DEVNULL) as server:
        try:
            client = boto3.Session().client("s3", config=Config(retries={"max_attempts": 0}))
            while server.poll() is None:
                with suppress(BotoCoreError, ClientError):
                    client.create_bucket(Bucket="memory")
                    break
                time.sleep(0.2)
            yield client
        finally:
            server.kill()


@contextmanager
def careless_store():
    """It takes every write, whatever its condition."""

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_PUT(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.answer(200, b"")

        def do_GET(self):
            self.answer(404, b"<Error><Code>NoSuchKey</Code></Error>")

        def answer(self, status, body):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def stored_text(s3, folder):
    """All that the bucket's packs hold."""
    git(folder.parent, "init", "--bare", folder.name)
    for it in s3.list_object_versions(Bucket="memory", Prefix="me/linkgit/packs/").get("Versions", []):
        pack = s3.get_object(Bucket="memory", Key=it["Key"], VersionId=it["VersionId"])["Body"].read()
        subprocess.run(["git", "-C", folder, "unpack-objects", "-q"], input=pack, check=True)
    return git(folder, "cat-file", "--batch-all-objects", "--batch")


@pytest.mark.skipif(not shutil.which("weed"), reason="needs SeaweedFS")
def test_machines_merge_race_screen_and_forget_through_a_bucket(s3, home, monkeypatch):
    s3.put_bucket_versioning(Bucket="memory", VersioningConfiguration={"Status": "Enabled"})
    one, two, _ = machines = [Lnk(home / name) for name in ("one", "two", "three")]
    for machine in machines:
        machine("sync", "--init", "--remote", "s3://memory/me")
    one("remember", "The vault is behind the zebra painting", "--title", "Vault")
    one("add", "Guide", "--content", "Read me")
    one("sync")
    assert two("sync", "--dry-run")["incoming"] == ["agents/shared/guide.md", "vault"]

    for machine, word in zip(machines, ("Apples", "Boats", "Clouds"), strict=True):
        machine("remember", word)
    with ThreadPoolExecutor() as pool:
        assert all(result["synced"] for result in pool.map(lambda machine: machine("sync"), machines))
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")  # The one that was set up counts.
    for machine in machines:
        machine("sync")
        assert machine("list")["count"] == 4 and machine("search", "read")["count"] == 1

    two("forget-memory", "vault", "--confirm")
    assert "zebra" in stored_text(s3, home / "before")
    assert two("sync")["warnings"] == [] and one("sync")["forgotten"]
    assert one.places_holding("zebra") == []
    one.note("key.md", SECRET)
    assert one("sync", code=1)["secret_findings"]
    left = stored_text(s3, home / "after")
    assert "Apples" in left and "zebra" not in left and SECRET not in left
    one.assert_in_order()


def test_a_store_that_ignores_conditions_is_refused(lnk, monkeypatch):
    for name, value in {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test", "EC2_METADATA_DISABLED": "true"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    with careless_store() as endpoint:
        env = {"AWS_ENDPOINT_URL": endpoint, "NO_PROXY": "127.0.0.1"}
        lnk("sync", "--init", "--remote", "s3://memory/me", env=env)
        result = lnk.run("sync", env=env, code=1)
    assert "ignores conditional writes" in result.stderr
