from importlib.metadata import version

from tests.servers import Server


def test_the_version_is_the_servers_and_not_djangos(tmp_path):
    assert Server(tmp_path).qbt("--version") == f"qbtserver {version('qbtserver')}\n"


def test_a_damaged_database_is_named_without_a_traceback(tmp_path):
    (tmp_path / "qbt.sqlite3").write_text("Not a database. " * 100)
    refusal = Server(tmp_path).try_qbt("create_study", "pilot").stderr
    assert refusal == "qbt: The database cannot be used: file is not a database\n"
