"""What goes back to Sconce beside the level itself."""

from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Refusal(Exception):
    """Why the file cannot be read, worded to follow its name."""


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: set[str] = set()
        self._subjects: dict[str, dict[str, None]] = {}
        self._written = 0

    def depend_on(self, *paths: str) -> None:
        """Names files, present or not, that `--watch` should follow."""
        self.files.update(paths)

    def write(self, content: bytes) -> str:
        """Returns the name of the new file."""
        self._written += 1
        name = f"{self._written}.bin"
        (self.folder / name).write_bytes(content)
        return name

    def warn(self, subject: str, cause: str) -> None:
        self._subjects.setdefault(cause, {})[subject] = None

    def warnings(self) -> list[str]:
        """One line for each cause, however many things it befell."""
        lines = []
        for cause, subjects in self._subjects.items():
            named = ", ".join(list(subjects)[:3]) + (f" and {len(subjects) - 3} more" if len(subjects) > 3 else "")
            lines.append(f"{named}: {cause}" if named else cause)
        return lines
