from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from collection.database import snapshot
from collection.models import Song
from tests.factories import make_song


@pytest.mark.django_db(transaction=True)
def test_a_snapshot_neither_holds_up_a_writer_nor_sees_what_it_writes():
    def write():
        make_song()
        connection.close()

    make_song()
    with snapshot(), ThreadPoolExecutor() as elsewhere:
        assert Song.objects.count() == 1
        elsewhere.submit(write).result()
        assert Song.objects.count() == 1
    assert Song.objects.count() == 2
