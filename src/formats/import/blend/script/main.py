"""Runs inside Blender 3.0 or later, and turns a .blend file into what blend.cpp reads.

    blender ... --python main.py -- FILE.blend FOLDER MOST_TRIANGLES MOST_PARTS

FOLDER gets level.glb, with the objects, and level.json, with the rest or else with an "error".
"""

import gzip
import importlib.util
import json
import os
import re
import shutil
import sys
import threading
import time
import traceback
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))

from output import Output, Refusal  # noqa: E402

# The last release of each series opens the files of the next.
READS_NEXT_SERIES = {(3, 6), (4, 5)}


def leave_with_parent(folder: Path) -> None:
    """A Sconce that is interrupted cannot clear up after itself, or stop Blender."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def check_version(saved: tuple[int, ...], output: Output) -> None:
    running = bpy.app.version[:2]
    cause = "was saved by Blender {}.{}, and the one that is installed is {}.{}".format(*saved, *running)
    if saved[0] > running[0] + (running in READS_NEXT_SERIES):
        raise Refusal(f"{cause}; get a newer one from blender.org, and name it in SCONCE_BLENDER")
    if saved > running:
        output.warn("", f"{cause}, so newer features may be missing")


def version_in_header(path: str) -> tuple[int, ...]:
    """(0, 0) if it does not show, as in a file compressed with zstd."""
    with open(path, "rb") as file:
        start = file.read(17)
    if start.startswith(b"\x1f\x8b"):
        try:
            with gzip.open(path) as unpacked:
                start = unpacked.read(17)
        except Exception as error:  # zlib, gzip and a short file each have their own.
            raise Refusal(f"is damaged: {error}") from error
        if not start.startswith(b"BLENDER"):
            raise Refusal("is not a Blender file")
    match = re.match(rb"BLENDER(?:[_-][vV](\d{3})|\d\d-\d\d[vV](\d{4}))", start)
    return divmod(int(match[1] or match[2]), 100) if match else (0, 0)


def open_file(path: str, output: Output) -> None:
    if bpy.app.version < (3, 0):
        raise Refusal(f"needs Blender 3.0 or later, and the one that is installed is {bpy.app.version_string}")
    saved = version_in_header(path)
    check_version(saved, output)  # Beforehand where possible, since Blender can crash on a newer file.
    try:
        bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False)
    except RuntimeError as error:
        # A missing library is reported as an error too, though the file opens.
        if not bpy.data.filepath:
            newer = f", or from a newer Blender than {bpy.app.version_string}" if saved == (0, 0) else ""
            said = str(error).strip().splitlines()[0].rpartition(": ")[2]
            raise Refusal(f"is damaged or cut off{newer} (Blender says: {said})") from error
    output.depend_on(*(name for name in bpy.utils.blend_paths(absolute=True) if not os.path.isdir(name)))
    check_version(tuple(bpy.data.version[:2]), output)
    for library in bpy.data.libraries:
        if not library.packed_file and not os.path.isfile(bpy.path.abspath(library.filepath)):
            output.warn(f'the linked file "{library.filepath}"', "is missing, and is left out")
        elif any(getattr(item, "is_missing", False) for item in library.users_id):
            output.warn(f'the linked file "{library.filepath}"', "lacks something that is linked from it")


def main() -> None:
    path, folder, most_triangles, most_parts = sys.argv[sys.argv.index("--") + 1:]
    output = Output(Path(folder))
    (output.folder / "started").touch()  # If Blender dies after this, the file is the likely cause.
    leave_with_parent(output.folder)
    level: dict[str, object]
    try:
        if importlib.util.find_spec("numpy") is None:
            raise Refusal("needs NumPy, which this Blender lacks; on Debian or Ubuntu, install python3-numpy")
        from convert import convert

        open_file(path, output)
        level = convert(output, int(most_triangles), int(most_parts))
    except Refusal as refusal:
        level = {"error": str(refusal)}
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        level = {"error": f"could not be read with Blender {bpy.app.version_string}: {error!r} "
                          f"in {Path(place.filename).name}, line {place.lineno}"}
    text = json.dumps({**level, "warnings": output.warnings(), "files": sorted(output.files)}, ensure_ascii=False)
    (output.folder / "level.json").write_text(text, encoding="utf-8", errors="replace")


main()
