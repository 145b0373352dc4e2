"""The real programs that a deployment has around it, each on loopback and in a throwaway folder."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from tests.servers import PROJECT, Server, Service, free_port


class Missing(Exception):
    """This machine lacks something that a test or benchmark needs."""


def program(name: str) -> str:
    # Debian keeps PostgreSQL's server programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    from_ci = PROJECT / ".venv" / "tools" / "bin"
    places = [os.environ["PATH"], *map(str, debian), str(from_ci)]
    found = shutil.which(name, path=os.pathsep.join(places))
    if found is None:
        raise Missing(f"{name} is not installed. .ci/run shows where to get it.")
    return found


class Postgres(Service):
    def __init__(self) -> None:
        postgres, initdb = program("postgres"), program("initdb")
        # Not under pytest's folder, which another user cannot enter.
        super().__init__(Path(tempfile.mkdtemp(prefix="qbt-postgres-")), {})
        self.popen_options = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            self.popen_options["user"] = "nobody"
        data = str(self.folder / "data")
        subprocess.run(
            [initdb, data, "--username=qbt", "--auth=trust", "--encoding=UTF8", "--no-sync"],
            check=True,
            capture_output=True,
            **self.popen_options,
        )
        self.command = [postgres, "-D", data, "-k", "", "-h", "127.0.0.1", "-p", str(self.port)]
        self.url = f"postgres://qbt@127.0.0.1:{self.port}/postgres"
        self._databases = 0

    def ready(self) -> bool:
        return subprocess.run([program("pg_isready"), "-q", "-d", self.url]).returncode == 0

    def new_database(self) -> str:
        self._databases += 1
        name = f"qbt{self._databases}"
        subprocess.run([program("createdb"), f"--maintenance-db={self.url}", name], check=True)
        return f"{self.url.rpartition('/')[0]}/{name}"

    def stop(self) -> None:
        """Without a checkpoint, so the next start recovers as from a crash."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)


class ObjectStore(Service):
    """SeaweedFS, with one bucket. `settings` is the environment that points a server at it."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, {})
        self.settings = {
            "QBT_S3_BUCKET": "qbt",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test-secret",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ENDPOINT_URL": self.url,
        }
        credentials = [{"accessKey": "test", "secretKey": "test-secret"}]
        identity = {"name": "test", "credentials": credentials, "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        ports = [f"-{part}.port.grpc" for part in ("master", "volume", "filer", "s3")]
        ports += [f"-{part}.port" for part in ("master", "volume", "filer")]
        self.command = [
            *(program("weed"), "server", f"-dir={folder}", "-ip=127.0.0.1", "-s3"),
            *(f"-s3.config={folder}/s3.json", f"-s3.port={self.port}", "-s3.port.iceberg=0"),
            *("-master.volumeSizeLimitMB=64", "-master.raftHashicorp"),
            *(f"{option}={free_port()}" for option in ports),
        ]
        self.popen_options = {"cwd": folder}
        self.client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=self.url,
            aws_access_key_id="test",
            aws_secret_access_key="test-secret",
        )

    def ready(self) -> bool:
        if not super().ready():
            return False
        try:
            self.client.list_buckets()
        except (BotoCoreError, ClientError):
            return False
        return True

    def start(self) -> Self:
        super().start()
        self.client.create_bucket(Bucket="qbt")
        return self

    def keys(self) -> list[str]:
        listing = self.client.list_objects_v2(Bucket="qbt")
        return [each["Key"] for each in listing.get("Contents", [])]


class Caddy(Service):
    """The project's Caddyfile on spare ports, with a certificate for localhost from its own CA."""

    def __init__(self, folder: Path, upstream: Server) -> None:
        home = {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
        site = {"QBT_DOMAIN": "localhost", "QBT_UPSTREAM": f"127.0.0.1:{upstream.port}"}
        super().__init__(folder, home | site)
        http_port = free_port()
        self.url, self.http_url = f"https://localhost:{self.port}", f"http://localhost:{http_port}"
        self.authority = folder / "caddy/pki/authorities/local/root.crt"
        options = ["local_certs", "skip_install_trust", "default_bind 127.0.0.1"]
        options += [f"http_port {http_port}", f"https_port {self.port}"]
        deployed = (PROJECT / "deploy" / "Caddyfile").read_text()
        (folder / "Caddyfile").write_text(deployed.replace("{", "\n".join(["{", *options]), 1))
        self.command = [program("caddy"), "run", "--config", str(folder / "Caddyfile")]

    def ready(self) -> bool:
        return super().ready() and "certificate obtained" in self.log.read_text()


@contextmanager
def small_disk(folder: Path, megabytes: int) -> Iterator[Path]:
    folder.mkdir(parents=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", str(folder)]
    if subprocess.run(mount, capture_output=True).returncode:
        raise Missing("Mounting a small disk to fill needs root, on Linux.")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", str(folder)], check=True)


if __name__ == "__main__":
    # `python -m tests.services COMMAND...` runs a command on a throwaway PostgreSQL.
    with Postgres() as postgres:
        environment = os.environ | {"DATABASE_URL": postgres.new_database()}
        sys.exit(subprocess.run(sys.argv[1:], env=environment).returncode)
