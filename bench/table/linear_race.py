"""Runs the bake race, whose path is the first argument, with Cycles' lightmaps read as linear light.

Blender 3.4 saves them through the sRGB curve, although they are EXR files. Left so, their noise in the dark is
magnified, and Sconce would seem many times faster than it is.
"""

import runpy
import sys
from pathlib import Path
from typing import Any

del sys.argv[0]
sys.path.insert(0, str(Path(sys.argv[0]).parent))
import images  # type: ignore[import]  # noqa: E402

read_as_saved = images.read


def read_as_linear(path: Path) -> Any:
    pixels = read_as_saved(path)
    if path.name.startswith("cycles"):
        codes = pixels[..., :3]
        codes[:] = images.np.where(codes <= 0.04045, codes / 12.92, ((abs(codes) + 0.055) / 1.055) ** 2.4)
    return pixels


images.read = read_as_linear
runpy.run_path(sys.argv[0])
