"""Reading the shipped lessons, for the tests that run over all of them."""

import ast
import re
from functools import cache

import nbformat

from mlnotes import exercises
from mlnotes.paths import shipped

PATHS = {int(path.name[:2]): path for path in sorted(shipped("notebooks").glob("*.ipynb"))}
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


def work_the_labs():
    """Inside a lesson's kernel: try every preset, control's end and button of its labs."""
    from mlnotes.labs.engine import Lab

    assert Lab.opened, "the lesson has no lab"
    for name, lab in Lab.opened.items():

        def frame(doing, lab=lab, name=name):
            if lab.error:
                raise AssertionError(f"{name} failed on {doing}") from lab.error
            assert lab.caption and not re.search(r"\bnan\b", lab.caption), (doing, lab.caption)
            return lab.frame

        frames = {frame("opening")}
        assert len(lab.presets) >= 2, f"{name} needs presets"
        for preset, values in lab.presets.items():
            lab.preset(preset)
            assert {key: lab.values[key] for key in values} == values, f"{preset} is out of range"
            for key, slider in lab.widgets.items():
                if hasattr(slider, "step"):  # the browser would round a value between two steps
                    steps = (slider.value - slider.min) / slider.step
                    assert abs(steps - round(steps)) < 1e-6, f"{preset}: {key} is between steps"
            for _ in range(3):
                lab.tick()
                frames.add(frame(preset))
        assert len(frames) > 1, f"{name}: the presets all look the same"
        for key, control in lab.controls.items():
            for value in control.extremes():
                lab.set(**{k: c.value for k, c in lab.controls.items()} | {key: value})
                frame(f"{key}={value!r}")
                lab.tick()
                frame(f"playing with {key}={value!r}")
        for end in (0, -1):
            lab.set(**{key: control.extremes()[end] for key, control in lab.controls.items()})
            frame(lab.values)
        for label, action in lab.buttons.items():
            lab.act(action)
            frame(label)
