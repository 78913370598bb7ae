"""Finds images, and writes them as files that Sconce reads."""

import functools
import os
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

import bpy
import numpy as np

from output import Json, Output
from space import Array
from studio import pixels_of

PNG, JPEG = b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"


@dataclass(frozen=True, eq=False)
class Picture:
    """An image of the file's, or else linear pixels from 0 to 1."""

    name: str
    image: Any = None
    pixels: Optional[Array] = None

    def linear(self) -> Array:
        if self.pixels is not None:
            return self.pixels
        pixels = pixels_of(self.image)
        if is_srgb(self.image) and not self.image.is_float:
            color = pixels[..., :3]
            color[:] = np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)
        return pixels


def is_srgb(image: Any) -> bool:
    name = image.colorspace_settings.name
    return "sRGB" in name and "Linear" not in name


def png_of(pixels: Array, srgb: bool) -> bytes:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    height, width, channels = pixels.shape
    pixels = pixels.clip(0, 1)
    if srgb:
        color = pixels[..., :3]
        color[:] = np.where(color <= 0.0031308, color * 12.92, 1.055 * color ** (1 / 2.4) - 0.055)
    rows = (pixels * 255 + 0.5).astype(np.uint8).reshape(height, -1)
    rows[1:] = rows[1:] - rows[:-1]
    filtered = np.insert(rows, 0, 2, axis=1)  # Each row names its filter, which is "up".
    header = struct.pack(">IIBBBBB", width, height, 8, 6 if channels == 4 else 2, 0, 0, 0)
    return PNG + chunk(b"IHDR" + header) + chunk(b"IDAT" + zlib.compress(filtered.tobytes(), 3)) + chunk(b"IEND")


class Textures:
    def __init__(self, output: Output) -> None:
        self.described: list[Json] = []
        self._output = output
        self.picture_of = functools.lru_cache(maxsize=None)(self._find)
        self.number_of = functools.lru_cache(maxsize=None)(self._write)

    def _find(self, image: Any) -> Optional[Picture]:
        """None, with a warning, for an image that is missing."""
        if image is None:
            return None
        if image.source == "TILED":
            self._output.warn(f'the image "{image.name}"', "its first UDIM tile stands for them all")
        if image.packed_file or image.source == "GENERATED" or os.path.isfile(self._path_of(image)):
            return Picture(image.name, image)
        # As for any model, a path from another machine loses its folders one by one.
        folder = Path((image.library and bpy.path.abspath(image.library.filepath)) or bpy.data.filepath).parent
        parts = [part for part in image.filepath.replace("\\", "/").split("/") if part]
        for tail in [*(parts[start:] for start in range(len(parts))), ["textures", *parts[-1:]]]:
            path = bpy.path.resolve_ncase(str(folder.joinpath(*tail)))
            self._output.depend_on(path)
            if os.path.isfile(path):
                image.filepath = path
                return Picture(image.name, image)
        self._output.warn(f'the texture "{image.filepath}"', "is missing, and is left out")
        return None

    def decodes(self, picture: Picture) -> bool:
        """Loads the image, which Sconce otherwise often does in Blender's place."""
        if picture.image and not all(picture.image.size):
            self._output.warn(f'the texture "{picture.name}"', "is damaged, and is left out")
            return False
        return True

    def file_of(self, picture: Picture) -> bytes:
        """The PNG or JPEG behind a picture, or nothing."""
        image = picture.image
        if image is None or image.source == "GENERATED":
            return b""
        content: bytes = image.packed_file.data if image.packed_file else Path(self._path_of(image)).read_bytes()
        return content if content.startswith((PNG, JPEG)) else b""

    def _path_of(self, image: Any) -> str:
        return str(bpy.path.abspath(image.filepath, library=image.library)).replace("<UDIM>", "1001")

    def _write(self, picture: Picture, srgb: Optional[bool]) -> int:
        """`srgb` says how Sconce will read its colours. With None they do not matter."""
        content = self.file_of(picture) if picture.image and srgb in (None, is_srgb(picture.image)) else b""
        if not content:
            content = png_of(picture.linear() if self.decodes(picture) else np.ones((1, 1, 3)), bool(srgb))
        self.described.append({"name": picture.name, "file": self._output.write(content)})
        return len(self.described) - 1
