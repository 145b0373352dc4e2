import json
from urllib.request import Request, urlopen

import numpy as np

from collection.formats.onset import read_taps
from collection.formats.query_list import read_query_list
from tests.corpora import corpus


def reciprocal_rank(url, listed):
    body = json.dumps({"onsets": read_taps(listed.path).onsets.tolist(), "limit": 20}).encode()
    with urlopen(Request(url, body, {"Content-Type": "application/json"})) as response:
        titles = [result["song_title"] for result in json.load(response)["results"]]
    right = listed.song.removesuffix(".mid")
    return 1 / (titles.index(right) + 1) if right in titles else 0


def test_peoples_taps_find_their_songs_through_a_running_server(server):
    folder = corpus("mir-qbt")
    server.qbt("import_songs", folder / "songs")

    queries = read_query_list(folder / "queries.list")
    scores = [reciprocal_rank(f"{server.url}/api/v1/search", listed) for listed in queries]

    assert np.mean(scores) >= 0.85
