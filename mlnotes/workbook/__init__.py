"""A learner's folder: copy the lessons, read the answers, check them, reset and update."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlnotes.workbook.overview import Progress


def progress(folder: str | Path = ".") -> "Progress":
    """Check the answers in the folder's saved notebooks. A notebook shows the result as a table."""
    from mlnotes.workbook.overview import Progress  # here, so that `start` need not load NumPy

    return Progress.of(Path(folder))
