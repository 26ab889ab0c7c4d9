"""The course's exercises. Each `lessonNN` module defines that lesson's, in the lesson's order."""

import difflib
import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from mlnotes.exercises.spec import Exercise

__all__ = ["Exercise", "catalog", "find", "lesson", "lessons"]


def _numbers() -> list[int]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    return sorted(int(name.removeprefix("lesson")) for name in names if name.startswith("lesson"))


def _all() -> Iterator[Exercise]:
    for number in _numbers():
        yield from lesson(number)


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
    return {exercise.id: exercise for exercise in _all()}


@cache
def find(id: str) -> Exercise:
    """The exercise with this id. For a mistyped id, the error names the nearest."""
    wanted = id.strip().lower()
    for exercise in _all():
        if exercise.id.lower() == wanted:
            return exercise
    nearest = [known for known, exercise in catalog().items() if exercise.name == wanted]
    nearest = nearest or difflib.get_close_matches(wanted, catalog(), n=1, cutoff=0)
    raise ValueError(f"There is no exercise {id!r}. Did you mean {' or '.join(nearest)}?")
