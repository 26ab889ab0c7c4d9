"""The commands and examples in the manual, run as written."""

import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from mlnotes import exercises
from tests.accidents import dump, solved
from tests.classes import sandbox_fault, write_folder, write_zip
from tools.browser import CHROMIUM

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(page):
    return "".join(blocks(page, "sh")).splitlines()


def type_in(command, folder):
    program, *arguments = shlex.split(command)
    words = [sys.executable, *(["-m", program] if program != "python" else []), *arguments]
    options = {"cwd": folder, "encoding": "utf-8"}
    if command == "mlnotes start":
        with subprocess.Popen([*words, "--no-browser"], stdout=subprocess.PIPE, **options) as lab:
            started = any("token=" in line for line in lab.stdout)
            lab.terminate()
        assert started
    else:
        done = subprocess.run(words, capture_output=True, **options)
        assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path):
    (tmp_path / "examples.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    type_in("python examples.py", tmp_path)


def test_the_learners_commands_run(tmp_path):
    (tmp_path / "my-mlnotes").mkdir()
    for command in commands("docs/learners.md"):
        if command != "mlnotes fetch":
            type_in(command, tmp_path)


def test_fetch_runs(tmp_path, real_cats):
    assert "mlnotes fetch" in commands("docs/learners.md")
    type_in("mlnotes fetch", tmp_path)  # it finds the photos there, and so downloads nothing


def test_the_teachers_commands_run(tmp_path, require):
    require(not (fault := sandbox_fault()), fault)
    work = dict.fromkeys(["ana.ipynb", "bo.ipynb"], dump(solved(3)))
    write_zip(tmp_path / "submissions.zip", work)
    write_folder(tmp_path / "late", work)
    for command in commands("docs/teachers.md"):
        type_in(command, tmp_path)
    assert (tmp_path / "graded" / "report.html").exists()


def test_the_authors_commands_run(tmp_path, require):
    require(CHROMIUM and find_spec("jupytext"), "needs `chromium` and the `dev` extra")
    copy = shutil.copytree(ROOT, tmp_path / "copy", ignore=shutil.ignore_patterns(".*", "my-*"))
    for command in commands("docs/authoring.md"):
        type_in(command, copy)
    assert (copy / "shots" / "03-lab0.png").exists()


def test_ci_runs_the_readmes_test_command():
    start, test = commands("README.md")[:2]
    assert start.endswith("/mlnotes start")
    assert test in (ROOT / ".ci" / "run").read_text(encoding="utf-8").splitlines()


def test_the_readme_counts_the_exercises():
    assert len(exercises.catalog()) >= 110
    assert f"{len(exercises.catalog())} exercises" in PAGES[0].read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
