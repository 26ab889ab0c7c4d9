"""The course's exercises. Each `lessonNN` module defines that lesson's, in the lesson's order."""

import difflib
import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path

from mlnotes.exercises.spec import Exercise

__all__ = ["Exercise", "catalog", "find", "lesson", "lessons"]


def _numbers() -> list[int]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    return sorted(int(name.removeprefix("lesson")) for name in names if name.startswith("lesson"))


def _likeliest(id: str) -> list[int]:
    """The lessons, with those first whose file has an entry that begins with the id."""
    files = {n: Path(__file__).with_name(f"lesson{n:02}.py") for n in _numbers()}
    return sorted(
        files, key=lambda n: f"Exercise(\n    {id},".encode() not in files[n].read_bytes()
    )


@cache
def lesson(number: int) -> list[Exercise]:
    """One lesson's exercises."""
    module = import_module(f"{__name__}.lesson{number:02}")
    found = [value for value in vars(module).values() if isinstance(value, Exercise)]
    for exercise in found:
        exercise.lesson = number
    return found


def lessons() -> dict[int, list[Exercise]]:
    """Every lesson's exercises, by its number."""
    return {number: lesson(number) for number in _numbers()}


@cache
def catalog() -> dict[str, Exercise]:
    """Every exercise by its id, in the course's order."""
    return {exercise.id: exercise for found in lessons().values() for exercise in found}


@cache
def find(id: str) -> Exercise:
    """The exercise with this id. For a mistyped id, the error names the nearest."""
    wanted = id.strip().lower()
    for number in _likeliest(wanted):  # loading every lesson would hold up the first verdict
        for exercise in lesson(number):
            if exercise.id.lower() == wanted:
                return exercise
    nearest = [known for known, exercise in catalog().items() if exercise.name == wanted]
    nearest = nearest or difflib.get_close_matches(wanted, catalog(), n=1, cutoff=0)
    raise ValueError(f"There is no exercise {id!r}. Did you mean {' or '.join(nearest)}?")
