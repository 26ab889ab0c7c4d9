"""Figures for lesson 17. A penguin is its bill length and its flipper length, in millimeters."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from mlnotes import pca
from mlnotes.arrays import Array, Matrix, Vector
from mlnotes.data import SPECIES
from mlnotes.plots import style
from mlnotes.plots.style import BLUE, GRAY, GREEN, INK, MODEL, PALE, Picture, panels, picture

REACH = 36  # millimeters on show, on each side of the mean


def direction(degrees: float) -> Vector:
    """The unit vector at this angle from the horizontal."""
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def segments(starts: Matrix, ends: Matrix) -> Matrix:
    """The x and y of one broken line that joins each start to its end."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2).T


def draw_cloud(ax: Axes, centered: Matrix, size: float = 3) -> None:
    ax.plot(*centered.T, "o", color=BLUE, markersize=size, markeredgewidth=0, zorder=3)
    ax.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), aspect="equal")
    ax.set(xlabel="bill, from the mean (mm)", ylabel="flipper, from the mean (mm)")


def draw_digit(ax: Axes, row: Vector, title: str) -> AxesImage:
    _framed(ax, title)
    return ax.imshow(row.reshape(28, 28), cmap="gray_r", vmin=0, vmax=1, interpolation="nearest")


def _framed(ax: Axes, title: str) -> None:
    ax.set(xticks=[], yticks=[], anchor="N")  # centered, its title may be laid out off the page
    ax.set_title(title, fontsize=9)
    ax.spines[:].set(visible=True, color=PALE)


def _arrow(ax: Axes, tip: Vector, color: str) -> None:
    look = {"arrowstyle": "-|>", "color": color, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(tip), (0, 0), arrowprops=look, zorder=4)


def teaser(X: Matrix, k: int) -> Picture:
    """Some digits, above what k numbers keep of each."""
    mean, components, _ = pca.fit(X, k)
    rebuilt = pca.reconstruct(pca.project(X[:10], mean, components), mean, components)
    figure = style.blank(1.8)
    for bottom, shown, count in (92, X[:10], X.shape[1]), (4, rebuilt, k):
        strip = np.hstack(list(shown.reshape(-1, 28, 28))).repeat(3, axis=0).repeat(3, axis=1)
        figure.figimage(strip, 40, bottom, cmap="gray_r", vmin=0, vmax=1)
        look: dict = {"ha": "center", "va": "center", "rotation": 90, "transform": None}
        figure.text(22, bottom + 42, f"{count}\nnumbers", **look)
    alt = f"Ten digits, and each rebuilt from {k} numbers: a little blurred, and easy to read."
    return picture(figure, alt, photo=True)


def variance(centered: Matrix) -> Picture:
    """The squared deviations of a few penguins, drawn as squares."""
    figure, axes = panels(2, height=2.7)
    for ax, column, name in zip(axes, centered.T, ("bill", "flipper")):
        for gap in column:
            ax.fill([0, gap, gap, 0], [0, 0, abs(gap), abs(gap)], color=BLUE, alpha=0.18)
            ax.text(gap - 0.8 * np.sign(gap), abs(gap) - 1, f"{gap**2:g}", ha="center")
        ax.plot(column, 0 * column, "o", color=BLUE, clip_on=False)
        ax.axvline(0, color=GRAY, linewidth=1)
        ax.set(
            xlim=(-10, 10), ylim=(0, 8.5), yticks=[], aspect="equal", xticks=sorted([0, *column])
        )
        ax.set(xlabel=f"{name}, from the mean (mm)")
        ax.set_title(f"Mean area of the squares: {np.mean(column**2):g}")
        ax.spines["left"].set_visible(False)
    return picture(figure, "Each distance from the mean is a square's side. Variance is mean area.")


def shadow(x: Vector, u: Vector) -> Picture:
    """One example, its shadow on an axis, and the right triangle that they make."""
    figure, ax = panels(height=3, width=5)
    z = x @ u
    foot, up = z * u, (x - z * u) / np.linalg.norm(x - z * u)
    ax.axline((0, 0), tuple(u), color=PALE)
    ax.plot(*segments(np.zeros((1, 2)), x[None]), color=BLUE, label=f"length² = {x @ x:g}")
    ax.plot([0, foot[0]], [0, foot[1]], color=GREEN, label=f"kept: z² = {z**2:g}")
    ax.plot(*np.array([x, foot]).T, "--", color=MODEL, label=f"lost: error = {x @ x - z**2:g}")
    ax.plot(*(foot + 0.4 * np.array([-u, up - u, up])).T, color=GRAY, linewidth=0.8)
    _arrow(ax, u, INK)
    for point, name, color in [(x, "x", BLUE), (foot, "shadow, z u", GREEN), (0.4 * u, "u", None)]:
        ax.plot(*point, "o", color=color or "none")
        ax.annotate(name, tuple(point), (7, -11), textcoords="offset points")
    ax.set(xlim=(-1, 12), ylim=(-1, 7.5), aspect="equal")
    ax.set(xlabel="bill, from the mean (mm)", ylabel="flipper, from the mean (mm)")
    ax.legend(loc="upper left")
    return picture(figure, "An example, its shadow on the axis and the mean make a right triangle.")


def against_regression(centered: Matrix, u: Vector) -> Picture:
    figure, (left, right) = panels(2, height=3.4, width=7)
    some = centered[::9]
    slope = centered[:, 0] @ centered[:, 1] / (centered[:, 0] @ centered[:, 0])
    line = direction(np.degrees(np.arctan(slope)))
    for ax, name, along, ends in [
        (left, "PCA: shortest way", u, np.outer(some @ u, u)),
        (right, "Regression: straight up", line, np.outer(some[:, 0], [1, slope])),
    ]:
        draw_cloud(ax, some, size=4)
        ax.axline((0, 0), tuple(along), color=INK, linewidth=1.2)
        ax.plot(*segments(some, ends), color=MODEL, linewidth=0.9)
        ax.set_title(f"{name} ({np.degrees(np.arctan2(along[1], along[0])):.1f}°)")
    return picture(figure, "PCA's errors meet its axis at right angles; regression's are vertical.")


def eigenvectors(Sigma: Matrix) -> Picture:
    """Four directions, and where the matrix sends each."""
    figure, axes = panels(4, height=2.6, sharey=True)
    second, first = np.linalg.eigh(Sigma)[1].T
    tried = [np.array([1, 0]), first * np.sign(first[1]), np.array([0, 1])]
    for ax, u in zip(axes, [*tried, second * np.sign(second[1])]):
        sent = Sigma @ u
        straight = np.allclose(sent, (sent @ u) * u)
        ax.axline((0, 0), tuple(u), color=GRAY, linestyle=":", linewidth=1.2)
        _arrow(ax, sent, GREEN if straight else MODEL)
        aside = 18 if sent[0] < 0 else -4 - 8 * (sent[0] > 30)  # clear of the dotted line
        ax.text(*(sent + [aside, 5]), f"[{sent[0]:g}, {sent[1]:g}]", ha="center")
        verdict = f"stretched by {sent @ u:g}" if straight else "turned"
        ax.set_title(f"u = [{u[0]:g}, {u[1]:g}]\nΣu is {verdict}", fontsize=9.5)
        ax.set(xlim=(-30, 50), ylim=(-15, 50), aspect="equal", xlabel="bill")
    axes[0].set_ylabel("flipper")
    return picture(figure, "The covariance turns most directions, and only stretches two of them.")


def digit_components(mean: Vector, components: Matrix, shown: Sequence[int]) -> Picture:
    """The mean, and the components of these ranks, counted from 1."""
    figure, axes = panels(len(shown) + 1, height=1.15)
    draw_digit(axes[0], mean, "mean")
    for ax, rank in zip(axes[1:], shown):
        image = components[rank - 1].reshape(28, 28)
        top = np.abs(image).max()
        ax.imshow(image, cmap=style.SIGNED, vmin=-top, vmax=top, interpolation="nearest")
        _framed(ax, f"no. {rank}")
    alt = "The mean digit and some components: broad strokes at first, fine speckle later."
    return picture(figure, alt, photo=True)


def draw_kept(ax: Axes, variances: Vector) -> Vector:
    """Draw the percentage of the variance that each k keeps, and return it, from k = 0."""
    kept = 100 * np.cumsum([0, *variances]) / variances.sum()
    ax.plot(kept, color=BLUE)
    ax.set(xlim=(-10, len(variances) + 10), ylim=(0, 104))
    ax.set(xlabel="components kept, k", ylabel="variance kept (%)")
    return kept


def kept(variances: Vector, marked: Sequence[int]) -> Picture:
    figure, ax = panels(height=2.6)
    shares = draw_kept(ax, variances)
    for k in marked:
        ax.plot(k, shares[k], "o", color=MODEL)
        ax.annotate(
            f"{shares[k]:.0f}% at {k}", (k, shares[k]), (5, -12), textcoords="offset points"
        )
    return picture(figure, "The variance kept climbs steeply with k, then levels off.")


def digit_map(Z: Matrix, y: Vector) -> Picture:
    figure, ax = panels(height=4.2, width=6.6)
    taken: list[Vector] = []
    for digit in range(10):
        color, points = style.CLASSES[digit], Z[y == digit]
        ax.plot(*points.T, style.MARKERS[digit], color=color, markersize=3.5, markeredgewidth=0)
        box = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": color}
        middle = np.median(points, axis=0)
        while any(np.linalg.norm(middle - other) < 0.6 for other in taken):
            middle[1] += 0.05  # no numeral may hide another
        taken.append(middle)
        ax.text(*middle, str(digit), ha="center", va="center", bbox=box, size=11)
    ax.set(xlabel="coordinate along component 1", ylabel="coordinate along component 2")
    return picture(figure, "Digits on two components. 0 and 1 lie far apart; 4, 7 and 9 overlap.")


def species(Z: Matrix, y: Vector) -> Picture:
    figure, axes = panels(2, height=2.5, sharey=True)
    for rank, (ax, z) in enumerate(zip(axes, Z.T), start=1):
        bins = np.linspace(z.min(), z.max(), 25)
        for label, (name, hatch) in enumerate(zip(SPECIES, ("", "////", ".."))):
            look = {"color": style.CLASSES[label], "alpha": 0.55, "edgecolor": INK, "hatch": hatch}
            ax.hist(z[y == label], bins, histtype="stepfilled", linewidth=0.5, label=name, **look)
        ax.set_title(f"Component {rank}: {z.var() / Z.var(axis=0).sum():.0%} of the variance")
        ax.set_xlabel("coordinate (mm)")
    axes[0].set_ylabel("penguins")
    axes[1].legend(loc="upper left")
    return picture(figure, "Chinstraps overlap others on component 1, and stand apart on 2.")


def cat_components(mean: Vector, components: Matrix) -> Picture:
    figure, axes = panels(len(components) + 1, height=1.35)
    images = [mean, *(0.5 + 0.5 * u / np.abs(u).max() for u in components)]
    for rank, (ax, image) in enumerate(zip(axes, images)):
        ax.imshow(image.reshape(64, 64, 3).clip(0, 1))
        _framed(ax, f"no. {rank}" if rank else "mean")
    return picture(figure, "The mean cat picture and its components: soft patches.", photo=True)


def cats_rebuilt(rows: Mapping[str, Array], model: pca.Model, ks: Sequence[int]) -> Picture:
    """Each picture, beside what the first k components make of it."""
    figure, axes = panels(len(ks) + 1, len(rows), height=2.9, width=7)
    for line, (name, x) in zip(axes, rows.items()):
        z = pca.project(x[None], model.mean, model.components)
        images = [pca.reconstruct(z[:, :k], model.mean, model.components[:k]) for k in ks]
        for ax, image, title in zip(line, [*images, x], [*(f"k = {k}" for k in ks), "original"]):
            ax.imshow(image.reshape(64, 64, 3).clip(0, 1))
            _framed(ax, title)
        line[0].set_ylabel(name)
    alt = "A training picture comes back exactly from all the components. An unseen one does not."
    return picture(figure, alt, photo=True)
