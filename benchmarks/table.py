"""Markdown for the reports."""

from collections.abc import Sequence


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def verdict(figure: str, met: bool) -> str:
    """The figure, marked if it misses its target."""
    return figure if met else f"**{figure} (miss)**"
