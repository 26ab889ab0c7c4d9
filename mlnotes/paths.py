"""Where the lessons and data sets that ship with the course are."""

from pathlib import Path
from typing import Literal


def shipped(folder: Literal["notebooks", "datasets"]) -> Path:
    """The folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
