"""An S3-compatible bucket, as a store of objects that can be replaced on a condition."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from linkgit.errors import LinkError

_LOST_THE_RACE = ("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey", "412", "409")
_PROBE = "conditional-write-probe"


def endpoint_in_environment() -> str:
    return os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL") or ""


class Bucket:
    """Credentials and the region are found as the AWS tools find them."""

    def __init__(self, url: str, endpoint: str) -> None:
        try:
            import boto3
            from botocore.config import Config
        except ImportError:
            hint = "Install it from linkgit's folder: pipx install --force '.[s3]'"
            raise LinkError("Syncing with a bucket needs the `s3` extra.", hint, synced=False) from None
        self._url = url
        self._name, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = f"{prefix.strip('/')}/linkgit/".lstrip("/")
        # Many stores do not know the newer checksums. Git's own ids cover what is sent.
        checksums = dict.fromkeys(("request_checksum_calculation", "response_checksum_validation"), "when_required")
        config = Config(connect_timeout=10, read_timeout=45, retries={"max_attempts": 2}, **checksums)
        with self._explained():
            self._client = boto3.client("s3", endpoint_url=endpoint or None, config=config)

    def get(self, key: str, into: IO[bytes]) -> str:
        """Returns its version; nothing if it is not there."""
        with self._explained():
            try:
                found = self._client.get_object(**self._place(key))
            except self._client.exceptions.NoSuchKey:
                return ""
            into.writelines(found["Body"].iter_chunks(1 << 20))
            return str(found["ETag"])

    def put(self, key: str, body: IO[bytes] | bytes, *, over: str | None = None) -> bool:
        """With `over`, only if that is still its version, "" meaning that it must not be there."""
        condition = {} if over is None else {"IfMatch": over} if over else {"IfNoneMatch": "*"}
        with self._explained():
            try:
                self._client.put_object(**self._place(key), Body=body, **condition)
            except self._client.exceptions.ClientError as error:
                if condition and error.response["Error"].get("Code") in _LOST_THE_RACE:
                    return False
                raise
        return True

    def keys(self, folder: str) -> list[str]:
        with self._explained():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._name, Prefix=self._prefix + folder
            )
            return [it["Key"].removeprefix(self._prefix) for page in pages for it in page.get("Contents", ())]

    def erase(self, key: str) -> bool:
        """Returns False if the bucket keeps old versions, and they could not be deleted too."""
        with self._explained():
            if not self._client.delete_object(**self._place(key)).get("DeleteMarker"):
                return True
            try:
                found = self._client.list_object_versions(Bucket=self._name, Prefix=self._prefix + key)
                for it in (*found.get("Versions", ()), *found.get("DeleteMarkers", ())):
                    self._client.delete_object(**self._place(key), VersionId=it["VersionId"])
            except self._client.exceptions.ClientError:
                return False
        return True

    def require_conditional_writes(self) -> None:
        self.put(_PROBE, b"")
        if self.put(_PROBE, b"", over="") or self.put(_PROBE, b"", over=f'"{"0" * 32}"'):
            raise LinkError(
                f"{self._url} ignores conditional writes, so two machines could overwrite each other.",
                "Nothing was sent. Upgrade the store, or use one that honours If-Match and If-None-Match.",
                synced=False,
            )

    def _place(self, key: str) -> dict[str, Any]:
        return {"Bucket": self._name, "Key": self._prefix + key}

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            yield
        except (BotoCoreError, ClientError, ValueError) as error:
            hint = "Check the bucket's name, AWS_ENDPOINT_URL and your AWS credentials. Your memories are safe here."
            raise LinkError(
                f"Could not sync with {self._url}: {' '.join(str(error).split())[:300]}", hint, synced=False
            ) from None
