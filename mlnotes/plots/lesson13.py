"""Figures for lesson 13. Label 1 is spam."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import NullLocator

from mlnotes.arrays import Vector
from mlnotes.plots.style import BLUE, GRAY, INK, MARKERS, ORANGE, Picture, panels, picture

WANTED, SPAM = BLUE, ORANGE


def inbox(texts: Sequence[str]) -> Picture:
    """The start of each message, on a card."""
    figure, axes = panels(len(texts), height=1.9)
    for letter, ax, message in zip("ABCD", axes, texts):
        subject, _, body = message.partition("\n")
        place = {"va": "top", "parse_math": False, "color": INK, "size": 9}
        subject = textwrap.fill(f"{letter}. {subject}", 31, max_lines=2, placeholder=" …")
        ax.text(0.04, 0.94, subject, weight="bold", **place)
        ax.text(0.04, 0.7, textwrap.fill(body, 33, max_lines=7, placeholder=" …"), **place)
        ax.set(xticks=[], yticks=[], facecolor="#F7F7F7")
        ax.spines[:].set_visible(True)
    subjects = "; ".join(message.partition("\n")[0] for message in texts)
    return picture(figure, f"Messages with the subjects: {subjects}")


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
    ax.set(xscale="log", ylim=(0.4, 1), xlabel="training messages", ylabel="validation F1")
    ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.legend(loc="lower right")
    return picture(figure, "More mail keeps helping a large vocabulary; a tiny one levels off.")
