"""Find a learner's folder, and put lessons in it without ever losing work."""

import difflib
import hashlib
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from mlnotes.paths import shipped

DEFAULT = "my-mlnotes"


def shipped_lessons() -> dict[int, Path]:
    """The course's notebooks by lesson number; 0 is the start page."""
    return {int(p.name[:2]): p for p in sorted(shipped("notebooks").glob("[0-9][0-9]_*.ipynb"))}


def originals() -> list[Path]:
    """All that a learner's folder gets a copy of: the notebooks and the glossary."""
    return [*shipped_lessons().values(), *shipped("notebooks").glob("*.md")]


def find_lesson(text: str) -> int:
    """The lesson meant by `3`, `03`, `gradient descent` or its file's name."""
    numbers = {path.stem[3:]: number for number, path in shipped_lessons().items()}
    words = re.sub(r"[\s-]+", "_", Path(text.strip().lower()).name.removesuffix(".ipynb"))
    for name, number in numbers.items():
        if words in (str(number), f"{number:02}", name, f"{number}_{name}", f"{number:02}_{name}"):
            return number
    if words.isdigit():
        raise ValueError(f"There is no lesson {text}. The last is {max(numbers.values())}.")
    nearest = difflib.get_close_matches(words, numbers, n=1, cutoff=0)[0]
    raise ValueError(f"There is no lesson {text!r}. Did you mean {numbers[nearest]} ({nearest})?")


def _is_shipped(folder: Path) -> bool:
    """Goes by the folder itself, since on macOS `Notebooks` is another name for it."""
    places = (folder := folder.resolve(), *folder.parents)
    return any(place.exists() and place.samefile(shipped("notebooks")) for place in places)


def locate(folder: Path | None) -> Path:
    """The folder given; else the current one if it is a learner's; else the default inside it."""
    if folder is not None:
        return folder.expanduser().resolve()
    here = Path.cwd()
    if _is_shipped(here):
        return shipped("notebooks").parent / DEFAULT
    if any((here / path.name).exists() for path in shipped_lessons().values()):
        return here
    return here if here.name == DEFAULT and not (here / DEFAULT).exists() else here / DEFAULT


def existing(folder: Path | None) -> Path:
    """As `locate`, for the commands that need the folder to be there."""
    folder = locate(folder)
    if not folder.is_dir():
        raise ValueError(f"There is no folder {folder}. Name yours, or run `mlnotes start` first.")
    return folder


def require_own(folder: Path) -> None:
    """Refuse to write among the originals."""
    if _is_shipped(folder):
        raise ValueError(f"{folder} holds the course's originals. Choose a folder of your own.")


def copy_missing(folder: Path) -> None:
    """Copy the lessons that the folder lacks."""
    require_own(folder)
    for original in originals():
        if not (folder / original.name).exists():
            install(folder, original)


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that an interruption leaves the old one or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def numbered(path: Path) -> Iterator[Path]:
    """Names to try in turn: `a.txt`, `a-2.txt`, `a-3.txt`, and so on."""
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def _version_file(folder: Path, original: Path) -> Path:
    return folder / ".versions" / original.stem


def _version(original: Path) -> bytes:
    return hashlib.sha256(original.read_bytes()).hexdigest().encode()


def is_current(folder: Path, original: Path) -> bool:
    """Whether the folder's copy was made from this version of the lesson, however edited since."""
    record = _version_file(folder, original)
    exists = record.exists() and (folder / original.name).exists()
    return exists and record.read_bytes() == _version(original)


def install(folder: Path, original: Path, content: bytes = b"") -> Path | None:
    """Put the lesson, or `content` made from it, in the folder. Returns the backup, if any."""
    require_own(folder)
    content = content or original.read_bytes()
    path, backup = folder / original.name, None
    if path.exists() and (old := path.read_bytes()) != content:
        backup = next(p for p in numbered(folder / "backups" / path.name) if not p.exists())
        write_whole(backup, old)
    write_whole(path, content)
    write_whole(_version_file(folder, original), _version(original))
    return backup
