"""From Blender's space, where Z is up and a unit has any length, to Sconce's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def direction(vector: Array) -> list[float]:
    return list(Y_UP @ vector / np.linalg.norm(vector))


def undo(matrix: Array) -> Array:
    """The inverse of an affine matrix, or the nearest thing to it where a scale is zero."""
    linear = np.linalg.pinv(matrix[:-1, :-1], rcond=1e-6)
    inverse = np.identity(len(matrix))
    inverse[:-1, :-1], inverse[:-1, -1] = linear, -linear @ matrix[:-1, -1]
    return inverse


class Space:
    def __init__(self, scene: Any) -> None:
        units = scene.unit_settings
        self.metres: float = 1.0 if units.system == "NONE" else units.scale_length
        self._forward = np.identity(4)
        self._forward[:3, :3] = Y_UP * self.metres
        self._back = np.linalg.inv(self._forward)

    def points(self, points: Array) -> Array:
        moved: Array = points @ self._forward[:3, :3].T
        return moved

    def matrix(self, matrix: Array) -> Array:
        moved: Array = self._forward @ matrix @ self._back
        return moved
