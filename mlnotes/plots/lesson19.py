"""Figures for lesson 19."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import Formatter

from mlnotes.arrays import Matrix, Vector
from mlnotes.data.tables import Movies
from mlnotes.plots import style
from mlnotes.plots.style import BLUE, GRAY, INK, MODEL, ORANGE, Picture, panels, picture


def table(
    stars: Matrix, people: Sequence[str], titles: Sequence[str], guesses: Matrix | None = None
) -> Picture:
    """A few people's ratings, with NaN for a gap. `guesses` fills the gaps."""
    figure, ax = panels(height=2.3, width=6.6)
    ax.imshow(stars, cmap=style.AMOUNT, vmin=0, vmax=8, aspect="auto")
    for (row, column), value in np.ndenumerate(stars):
        if np.isnan(value):
            guess = "?" if guesses is None else f"{guesses[row, column]:.1f}"
            ax.text(
                column, row, guess, ha="center", va="center", color=MODEL, size=12, weight="bold"
            )
        else:
            ax.text(column, row, "★" * int(value), ha="center", va="center", color=INK)
    ax.set_xticks(range(len(titles)), titles)
    ax.set_yticks(range(len(people)), people)
    ax.tick_params(labeltop=True, labelbottom=False, length=0)
    ax.spines[:].set_visible(False)
    gaps = "a question mark" if guesses is None else "a predicted rating"
    return picture(figure, f"A table of stars, of people by movies, with {gaps} in each gap.")


def sparsity(movies: Movies) -> Picture:
    figure, (left, right) = panels(2, height=2.7)
    counts = np.bincount(movies.movies)
    rank = np.argsort(np.argsort(-counts, kind="stable"))
    shown = (movies.users < 60) & (rank[movies.movies] % 50 == 0)
    dots = rank[movies.movies[shown]], movies.users[shown]
    left.plot(*dots, "s", color=BLUE, markersize=1.8, markeredgewidth=0)
    left.set(xlabel="every 50th movie, the most rated first", ylabel="user", ylim=(60, -1))
    left.set_title("A sample of the table: a dot is a rating")
    right.plot(np.sort(counts)[::-1], color=BLUE)
    right.set(xlabel="movies, the most rated first", ylabel="ratings (log scale)", yscale="log")
    right.set_yticks([1, 10, 100], ["1", "10", "100"])
    right.set_title(f"{np.mean(counts <= 3):.0%} of the movies have three ratings or fewer")
    return picture(figure, "The table is almost empty. A few movies have most of the ratings.")


def genre_taste(theta: Vector, genres: Sequence[str]) -> Picture:
    """One user's parameters, the bias first."""
    figure, ax = panels(height=2.6, width=7.5)
    order = np.argsort(-theta[1:])
    values = theta[1:][order]
    ax.bar(range(len(genres)), values, color=np.where(values > 0, ORANGE, BLUE))
    ax.axhline(0, color=GRAY, linewidth=0.8)
    ax.set_xticks(range(len(genres)), np.array(genres)[order], rotation=45, ha="right")
    bias = Formatter.fix_minus(f"{theta[0]:+.2f}")
    ax.set(ylabel="extra stars", title=f"One user's taste (with a bias of {bias} stars)")
    return picture(figure, "One user's parameter for each genre, from most liked to least.")


def penalties(errors: Mapping[float, tuple[float, float]], baseline: float) -> Picture:
    """The training and the validation error at each lam."""
    figure, ax = panels(height=2.8)
    seen, unseen = zip(*errors.values())
    ax.plot(list(errors), unseen, "s-", color=style.VALIDATION, label="validation")
    ax.plot(list(errors), seen, "o-", color=style.TRAIN, label="training")
    for lam, error in zip(errors, unseen):  # the dip is too shallow to judge by eye
        ax.annotate(f"{error:.3f}", (lam, error), (0, 6), textcoords="offset points", ha="center")
    ax.axhline(baseline, color=GRAY, linestyle=":", label="each movie's mean, on validation")
    ax.set(xscale="log", xlabel="λ (log scale)", ylabel="RMSE (stars)")
    ax.set_xticks(list(errors), [f"{lam:g}" for lam in errors])
    ax.minorticks_off()
    ax.legend(loc="lower right")
    return picture(figure, "Training error rises with λ. Validation error is lowest in between.")


def movie_map(Z: Matrix, names: Sequence[str]) -> Picture:
    """Movies at two coordinates each. The first ones are named, wherever there is room."""
    figure, ax = panels(height=4.6, width=style.WIDTH)
    ax.plot(*Z.T, "o", color=style.PALE, markersize=3.5)
    spots = (Z - Z.min(axis=0)) / np.ptp(Z, axis=0)
    labels = [short(name.rpartition(" (")[0], 42) for name in names]
    # Half of each label, as a share of the width.
    reach = [0.0058 * len(label) + 0.01 for label in labels]
    named: list[int] = []
    for i, spot in enumerate(spots):
        if all((np.abs(spot - spots[j]) > [reach[i] + reach[j], 0.06]).any() for j in named):
            named.append(i)
            place = {"textcoords": "offset points", "ha": "center", "size": 8.5}
            ax.annotate(labels[i], tuple(Z[i]), (0, 4), parse_math=False, **place)
    ax.plot(*Z[named].T, "o", color=BLUE, markersize=4)
    ax.margins(0.09, 0.07)
    ax.set(xlabel="component 1 of the learned features", ylabel="component 2")
    return picture(figure, "Much-rated movies, placed by the two main directions of taste.")


def short(name: str, limit: int) -> str:
    return name if len(name) <= limit else name[: limit - 1].rstrip() + "…"
