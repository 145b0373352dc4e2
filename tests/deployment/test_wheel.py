import os
import re
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import requests

from tests.servers import PROJECT, Server

UV = Path(sys.executable).parent / "uv"


def test_the_wheel_serves_pages_static_files_and_the_demo_from_any_folder(tmp_path):
    subprocess.run([UV, "build", "--quiet", "--wheel", "-o", tmp_path, PROJECT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("tests")]
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    subprocess.run([UV, "pip", "install", "--quiet", "--no-deps", "-p", venv, wheel], check=True)
    # The dependencies are borrowed. Python reads no .pth file there, so it cannot see the clone.
    (site_packages,) = venv.glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    server = Server(tmp_path / "elsewhere")
    server.command = [str(venv / "bin" / "qbt"), "serve", "--demo", "--port", str(server.port)]
    server.popen_options = {"cwd": server.folder}
    server.env = {"PATH": os.defpath}
    with server:
        for page in ("/", "/s/demo/", "/console/", "/api/docs"):
            response = requests.get(server.url + page)
            files = re.findall(r'"(/static/[^"]+)"', response.text)
            assert response.ok
            assert files
            assert all(requests.get(server.url + file).ok for file in files)
        birthday = [0, 0.375, 0.5, 1, 1.5, 2, 3, 3.375, 3.5, 4, 4.5, 5, 6, 6.375, 6.5, 7, 7.5, 8]
        found = requests.post(f"{server.url}/api/v1/search", json={"onsets": birthday}).json()
        assert found["results"][0]["song_title"].startswith("Happy Birthday")
    assert (server.folder / "data" / "qbt.sqlite3").exists()
    assert list(site_packages.glob("retrieval/**/*.nbi")), "Compiled kernels are kept."
