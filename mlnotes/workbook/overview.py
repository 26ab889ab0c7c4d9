"""A learner's progress, as text and as a table in a notebook."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from mlnotes.checker.notebook import prose
from mlnotes.exercises import catalog, lessons
from mlnotes.workbook.answers import shipped_cells
from mlnotes.workbook.child import SECONDS, Runner
from mlnotes.workbook.folder import existing, shipped_lessons
from mlnotes.workbook.marking import Marks, files_in, mark

SIGNS = {"passed": "✓", "failed": "✗", "unattempted": "○"}
# Text inherits the theme's color; these two stand out on white and on black.
COLORS = {"passed": "#009e73", "failed": "#d55e00", "unattempted": "inherit"}
DONE = "You have passed every exercise. Well done!"


def title(lesson: int) -> str:
    """The lesson's heading, without its number."""
    heading = next(cell.text for cell in shipped_cells(lesson) if cell.kind == "markdown")
    return heading.partition("\n")[0].removeprefix(f"# {lesson:02} · ")


@dataclass(frozen=True, repr=False)
class Progress:
    marks: Marks

    @classmethod
    def of(cls, folder: Path | None, seconds: float = SECONDS) -> "Progress":
        """Check the folder's saved notebooks, allowing each answer so many seconds."""
        return cls(mark(files_in(existing(folder)), Runner(seconds)))

    @property
    def statuses(self) -> dict[str, str]:
        """Every exercise's status, by id, in course order."""
        return {id: self.marks.status(id) for id in catalog()}

    @property
    def next(self) -> str | None:
        """The first exercise not passed, from the furthest lesson begun, and then from the top."""
        reached = max((catalog()[id].lesson for id in self.marks.attempted), default=0)
        left = [id for id, status in self.statuses.items() if status != "passed"]
        return min(left, key=lambda id: catalog()[id].lesson < reached, default=None)

    def _file(self, lesson: int) -> str:
        return self.marks.lessons.get(lesson) or shipped_lessons()[lesson].name

    def _count(self, ids: list[str]) -> str:
        return f"{sum(self.marks.status(id) == 'passed' for id in ids)} of {len(ids)}"

    def _remarks(self) -> list[str]:
        remarks = [f"{name} {fault}." for name, fault in self.marks.unreadable.items()]
        for id, (verdict, _, note) in self.marks.attempted.items():
            if verdict.status == "failed":
                remarks.append(f"✗ {id}: {verdict.headline} {note}".strip())
            elif note:
                remarks.append(f"{SIGNS[verdict.status]} {id}: {note}")
        return remarks

    def __repr__(self) -> str:
        width = max(len(title(lesson)) for lesson in lessons())
        rows = []
        for lesson, exercises in lessons().items():
            ids = [exercise.id for exercise in exercises]
            signs = " ".join(SIGNS[self.marks.status(id)] for id in ids)
            rows.append(f"{lesson:02}  {title(lesson):{width}}  {self._count(ids)}  {signs}")
        id = self.next
        step = f"Next: {id}, in {self._file(catalog()[id].lesson)}" if id else DONE
        summary = f"{self._count(list(catalog()))} exercises passed. {step}"
        return "\n\n".join(filter(None, ["\n".join(rows), "\n".join(self._remarks()), summary]))

    def _repr_html_(self) -> str:
        def link(lesson: int) -> str:
            text = escape(f"{lesson:02} {title(lesson)}")
            return f'<a href="{quote(self._file(lesson))}">{text}</a>'

        rows = ""
        for lesson, exercises in lessons().items():
            signs = " ".join(
                f'<b title="{e.name}: {status}" style="color:{COLORS[status]}">{SIGNS[status]}</b>'
                for e in exercises
                for status in [self.marks.status(e.id)]
            )
            cells = [link(lesson), self._count([e.id for e in exercises]), signs]
            rows += f"<tr>{''.join(_left('td', cell) for cell in cells)}</tr>"
        step = DONE
        if id := self.next:
            step = f"Next: <code>{catalog()[id].name}</code> in {link(catalog()[id].lesson)}."
        head = "".join(_left("th", name) for name in ("Lesson", "Passed", "Exercises"))
        remarks = "".join(f'<p class="mathjax_ignore">{prose(r)}</p>' for r in self._remarks())
        return (
            f"<p><b>{self._count(list(catalog()))} exercises passed.</b> {step}</p>"
            f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>{remarks}"
        )


def _left(tag: str, content: str) -> str:
    return f'<{tag} style="text-align:left">{content}</{tag}>'
