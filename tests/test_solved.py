"""Every lesson under nbval with the solutions pasted in, and its labs at work on them."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from tests.lessons import PATHS, solved

AFTERWARDS = """
import sys, mlnotes.exercises
for asked in mlnotes.exercises.lesson({lesson}):
    verdict = mlnotes.check(asked.id, globals()[asked.name])
    assert verdict.status == "passed", verdict
sys.path.append({root!r})
from tests.lessons import work_the_labs
work_the_labs()
"""


@pytest.mark.parametrize("lesson", sorted(PATHS.keys() - {0}), ids="lesson{:02}".format)
def test_the_solved_lesson_gives_the_stored_figures(lesson, tmp_path):
    notebook = solved(lesson)
    afterwards = AFTERWARDS.format(lesson=lesson, root=str(Path(__file__).parent.parent))
    notebook.cells.append(nbformat.v4.new_code_cell(afterwards))
    nbformat.write(notebook, tmp_path / PATHS[lesson].name)
    nbval = [sys.executable, "-m", "pytest", "-qx", "--nbval-lax", "--nbval-current-env"]
    done = subprocess.run(nbval, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, re.sub(r"\x1b\[[\d;]*m", "", done.stdout)[-5000:]
