"""Figures for lesson 13. Label 1 is spam."""

import html
import textwrap
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from mlnotes.arrays import Vector
from mlnotes.plots.style import BLUE, GRAY, MARKERS, ORANGE, Picture, panels, picture

WANTED, SPAM = BLUE, ORANGE


class Inbox(NamedTuple):
    """The start of each message, on a card. It is text, so it can be read aloud and copied."""

    cards: list[tuple[str, str]]  # the subject and the body

    def __repr__(self) -> str:
        return "\n\n".join(map("\n".join, self.cards))

    def _repr_html_(self) -> str:
        look = f"width:33%;padding:0.8em;border:1px solid {GRAY};text-align:left;vertical-align:top"
        cells = "".join(
            f'<td style="{look}"><b>{html.escape(subject)}</b><br><br>{html.escape(body)}</td>'
            for subject, body in self.cards
        )
        cells = cells.replace("$", "<span>$</span>")  # or two prices would enclose a formula
        return f'<table style="width:100%;font-size:1em"><tr>{cells}</tr></table>'


def inbox(texts: Sequence[str]) -> Inbox:
    parts = (message.partition("\n") for message in texts)
    return Inbox(
        [
            (f"{letter}. {subject}", textwrap.shorten(body, 210, placeholder=" …"))
            for letter, (subject, _, body) in zip(ascii_uppercase, parts)
        ]
    )


def outcomes(y: Vector, predicted: Vector) -> Picture:
    figure, ax = panels(height=2.3)
    names = [["true negatives", "false positives"], ["false negatives", "true positives"]]
    meanings = [["delivered", "wanted mail lost"], ["spam let through", "spam caught"]]
    ax.imshow([[0, 1], [1, 0]], cmap="gray_r", vmax=8, aspect="auto")
    for label, said in np.ndindex(2, 2):
        count = np.sum((y == label) & (predicted == said))
        ax.text(said, label - 0.05, f"{count} {names[label][said]}", ha="center", weight="bold")
        ax.text(said, label + 0.2, meanings[label][said], ha="center")
    ax.set(xticks=[0, 1], xticklabels=["not flagged (0)", "flagged (1)"], xlabel="the filter")
    ax.set(yticks=[0, 1], yticklabels=["wanted (0)", "spam (1)"], ylabel="the truth")
    ax.spines[:].set_visible(True)
    return picture(figure, "The counts of true and false positives and negatives.")


def telltales(vocabulary: Sequence[str], theta: Vector) -> Picture:
    figure, axes = panels(2, height=2.9)
    order = np.argsort(theta[1:])
    for ax, top, color, title in [
        (axes[0], order[:10], WANTED, "Signs of wanted mail"),
        (axes[1], order[::-1][:10], SPAM, "Signs of spam"),
    ]:
        ax.barh([vocabulary[j] for j in top], theta[1:][top], color=color)
        ax.set(xlabel="the word's weight in θ", title=title)
        ax.invert_yaxis()
    return picture(figure, "The ten words that count most toward wanted mail, and toward spam.")


def more_data(sizes: Sequence[int], curves: Mapping[str, Sequence[float]]) -> Picture:
    figure, ax = panels(height=3)
    for (name, scores), marker, color in zip(curves.items(), MARKERS, (GRAY, BLUE)):
        ax.plot(sizes, scores, marker=marker, color=color, label=name)
    ax.set(
        xscale="log", ylim=(0.4, 1), xlabel="training messages (log scale)", ylabel="validation F1"
    )
    ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
    ax.minorticks_off()
    ax.legend(loc="lower right")
    return picture(figure, "More mail keeps helping a large vocabulary; a tiny one levels off.")
