"""Reading the shipped lessons, for the tests that run over all of them."""

import ast
import re
from functools import cache

import nbformat

from mlnotes import exercises
from mlnotes.workbook.folder import shipped_lessons

PATHS = shipped_lessons()
LESSONS = sorted(PATHS.keys() - {0})  # without the start page
EXERCISE = re.compile(r'@exercise\("([\w.]+)"\)\n')


def read(lesson):
    return nbformat.read(PATHS[lesson], as_version=4)


@cache
def code(lesson):
    return [cell.source for cell in read(lesson).cells if cell.cell_type == "code"]


def starters(lesson):
    """Each exercise's cell, by its id."""
    return {match[1]: source for source in code(lesson) if (match := EXERCISE.match(source))}


def namespace(lesson):
    """What the imports in the lesson's first code cell define."""
    body = [
        n for n in ast.parse(code(lesson)[0]).body if isinstance(n, ast.Import | ast.ImportFrom)
    ]
    names = {"__name__": "__main__"}
    exec(compile(ast.Module(body, []), "<imports>", "exec"), names)
    return names


def solved(lesson, answer=lambda exercise: exercise.solution):
    """The lesson with an answer, the shown solution by default, in each exercise's cell."""
    notebook = read(lesson)
    for cell in notebook.cells:
        if cell.cell_type == "code" and (match := EXERCISE.match(cell.source)):
            cell.source = match[0] + answer(exercises.find(match[1]))
    return notebook
