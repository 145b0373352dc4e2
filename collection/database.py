"""Where SQLite and PostgreSQL differ: getting ready, locks, and special transactions."""

import fcntl
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

MIGRATION_LOCK = int.from_bytes(b"qbt")


def prepare_database() -> None:
    """Make the data folder and the tables, so that nobody has to run `migrate`."""
    with schema_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)


@contextmanager
def schema_lock() -> Iterator[None]:
    """Take turns at changing the schema, with replicas that start together too."""
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    if connection.vendor == "sqlite":
        with folder_lock("migrate"):
            yield
        return
    _execute(f"SELECT pg_advisory_lock({MIGRATION_LOCK})")
    try:
        yield
    finally:
        _execute(f"SELECT pg_advisory_unlock({MIGRATION_LOCK})")


@contextmanager
def folder_lock(name: str) -> Iterator[None]:
    """Take turns with every process and thread that uses this data folder."""
    with (settings.DATA_DIR / f".{name}.lock").open("ab", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def write_transaction() -> Iterator[None]:
    """`atomic`, for frequent writes. Left to itself, SQLite waits by sleeping and trying again."""
    in_turn = connection.vendor == "sqlite" and not connection.in_atomic_block
    with folder_lock("write") if in_turn else nullcontext(), transaction.atomic():
        yield


def write_statement() -> AbstractContextManager[None]:
    """The same for what reaches PostgreSQL in one trip, which it commits as a whole unasked."""
    alone = connection.vendor == "postgresql" and not connection.in_atomic_block
    return nullcontext() if alone else write_transaction()


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it stood at one moment, without holding up any writer."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # `atomic` would take the write lock.
        _execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            _execute("ROLLBACK")
    else:
        with transaction.atomic():
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


@contextmanager
def unsynced_transaction() -> Iterator[None]:
    """A transaction that does not wait for the disk, for rows that a power cut may take."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        _execute("PRAGMA synchronous=NORMAL")
        try:
            with write_transaction():
                yield
        finally:
            _execute("PRAGMA synchronous=FULL")
    else:
        with transaction.atomic():
            _execute("SET LOCAL synchronous_commit=off")
            yield


def _execute(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)
