"""Reading every table as it was at one moment, while uploads carry on."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            # atomic() would take the write lock. A savepoint starts a transaction that only reads.
            cursor.execute("SAVEPOINT snapshot")
            try:
                yield
            finally:
                cursor.execute("RELEASE snapshot")
        else:
            outermost = not connection.in_atomic_block
            with transaction.atomic():
                if outermost:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
