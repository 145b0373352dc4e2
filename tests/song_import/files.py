import zipfile

from collection.formats.notes import Notes
from collection.formats.synth import to_wav
from tests.midi_files import tune

UP, DOWN, LEVEL = tune(60, 62, 64), tune(64, 62, 60), tune(60, 60, 60)
SOUND = to_wav(Notes.of([0, 0.2]))


def write_folder(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_zip(path, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path
