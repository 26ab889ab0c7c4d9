"""Find the answers in a notebook, each with the statements that it needs."""

import ast
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from mlnotes.checker import is_starter
from mlnotes.exercises import catalog, lessons
from mlnotes.exercises import lesson as exercises_of
from mlnotes.workbook.folder import shipped_lessons
from mlnotes.workbook.needs import Script
from mlnotes.workbook.notebook import Cell, read_cells
from mlnotes.workbook.statements import Broken, Statement, exercise_decorator, split, top_level


class Answer(NamedTuple):
    """One way to read an attempt at an exercise."""

    name: str  # of the learner's function
    text: str
    steps: tuple[Statement, ...]  # to run in order; the last defines the function
    error: str = ""  # its own syntax error, which leaves nothing to run
    remark: str = ""  # the syntax error of a helper

    @property
    def listing(self) -> str:
        """The answer below the helpers and values that it relies on."""
        helpers = [step.text for step in self.steps[:-1] if not step.is_import]
        return "\n\n".join(dict.fromkeys([*helpers, self.text]))


class Reading(NamedTuple):
    """What one notebook holds."""

    lessons: set[int]
    answers: dict[str, list[Answer]]  # by id, the likeliest reading first
    attempts: Counter[str]


class Definition(NamedTuple):
    position: int  # how many readable statements stand above it
    statement: Statement | Broken
    name: str
    id: str | None  # as its decorator gives it, if that is a known one
    attempted: bool


@cache
def shipped_cells(lesson: int) -> list[Cell]:
    """The cells of the lesson's original."""
    with shipped_lessons()[lesson].open("rb") as file:
        return read_cells(file)


def statements_of(cells: list[Cell]) -> list[Statement | Broken]:
    """All statements of the code cells, from top to bottom."""
    return [statement for cell in cells if cell.kind == "code" for statement in split(cell.text)]


def definitions(statements: list[Statement | Broken]) -> Iterator[Definition]:
    """Every function that the statements define, or try to."""
    position = 0
    for statement in statements:
        if isinstance(statement, Broken):
            tag = re.search(r"^@(?:\w+\.)*exercise\W+([\w.]+)", statement.text, re.MULTILINE)
            name = re.search(r"^ *def\s+(\w+)", statement.text, re.MULTILINE)
            id = tag[1] if tag and tag[1] in catalog() else None
            yield Definition(position, statement, name[1] if name else "", id, True)
            continue
        if "def" in statement.source:
            for node in top_level(statement.node):
                if isinstance(node, ast.FunctionDef):
                    _, id = exercise_decorator(node) or (0, None)
                    id = id if id in catalog() else None
                    yield Definition(position, statement, node.name, id, not is_starter(node))
        position += 1


def _guess_lesson(cells: list[Cell], names: set[str], expected: Collection[int]) -> set[int]:
    """The lesson of a notebook with no ids left: by its text, and then by its function names."""
    texts = {cell.text.strip() for cell in cells if len(cell.text) > 80}

    def likeness(lesson: int) -> tuple[int, bool, int]:
        shared = sum(cell.text.strip() in texts for cell in shipped_cells(lesson))
        named = sum(exercise.name in names for exercise in exercises_of(lesson))
        return shared if shared > 2 else 0, named > 0 and lesson in expected, named

    best = max(lessons(), key=likeness)
    return {best} if any(likeness(best)) else set()


def _attempts(found: list[Definition], held: set[int]) -> dict[str, list[Definition]]:
    """The attempts by id. A function without an id goes by its name, in the nearest lesson."""
    places = defaultdict(list)
    for definition in found:
        if definition.id:
            places[catalog()[definition.id].lesson].append(definition.position)

    def distance(id: str, position: int) -> int:
        tags = places[catalog()[id].lesson]
        at = bisect_left(tags, position)
        return min((abs(tag - position) for tag in tags[max(at - 1, 0) : at + 1]), default=0)

    named = defaultdict(list)
    for lesson in sorted(held):
        for exercise in exercises_of(lesson):
            named[exercise.name].append(exercise.id)
    attempts = defaultdict(list)
    for definition in found:
        ids = [definition.id] if definition.id else named[definition.name]
        if ids and definition.attempted:
            attempts[min(ids, key=lambda id: distance(id, definition.position))].append(definition)
    return attempts


def read_answers(cells: list[Cell], expected: Collection[int] = ()) -> Reading:
    """The notebook's answers. `expected` lessons are a clue where nothing else names the lesson.

    The file does not tell in which order its cells were run, so an answer may have several
    readings: with helpers as they stand above it or at the end, and as last written or as last
    written with its `@exercise` line, which is the version that the notebook gave a verdict on.
    """
    everything = statements_of(cells)
    found = list(definitions(everything))
    held = {catalog()[definition.id].lesson for definition in found if definition.id}
    if not held:
        held = _guess_lesson(cells, {definition.name for definition in found}, expected)
    attempts = _attempts(found, held)
    if not attempts:
        return Reading(held, {}, Counter())

    originals = [s for lesson in sorted(held) for s in statements_of(shipped_cells(lesson))]
    script = Script(
        [s for s in everything if isinstance(s, Statement)],
        [s for s in originals if isinstance(s, Statement) and s.is_import],
    )
    unreadable = {
        d.name: f"`{d.name}` cannot be read. {d.statement.error}"
        for d in found
        if isinstance(d.statement, Broken) and d.name not in script.writers
    }

    def readings(id: str, attempt: Definition) -> Iterator[Answer]:
        if isinstance(attempt.statement, Broken):
            yield Answer(attempt.name, attempt.statement.text, (), attempt.statement.error)
            return
        others = {other.name for other in exercises_of(catalog()[id].lesson) if other.id != id}
        for latest in (False, True):
            steps = tuple(script.needs(attempt.position, others, latest))
            used = {name for step in steps for name in step.names.uses_when_called} - others
            remark = "\n".join(unreadable[name] for name in sorted(used & unreadable.keys()))
            yield Answer(attempt.name, attempt.statement.text, steps, remark=remark)

    answers = {}
    for id, tries in attempts.items():
        counted = [tries[-1], *[attempt for attempt in tries if attempt.id][-1:]]
        every = (answer for attempt in dict.fromkeys(counted) for answer in readings(id, attempt))
        answers[id] = list(dict.fromkeys(every))
    return Reading(held, answers, Counter({id: len(tries) for id, tries in attempts.items()}))
