"""Draw the stand-in for the real cat photos: `python datasets/draw_cats.py`.

The result is shipped, since drawing is slow and its pixels vary with the libraries' versions.
"""

from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
from draw_pen import SIZE, Pen, hsv, noise
from draw_things import INK, THINGS, WHITE, country, garden, room
from numpy.random import Generator

PARTS = {"train": (209, 72), "test": (50, 33)}  # pictures and cats, as in the real set
PINK = np.array([215, 135, 135])
FURS = [(215, 130, 55), (135, 130, 128), (42, 38, 40), (232, 226, 216), (135, 105, 75)]
FURS += [(222, 188, 140), (85, 88, 98)]


class Coat(NamedTuple):
    fur: np.ndarray
    striped: bool
    bib: bool
    patches: list[np.ndarray]


def random_coat(rng: Generator) -> Coat:
    fur = np.array(FURS[rng.integers(len(FURS))]) * rng.uniform(0.9, 1.08)
    white, black = fur.min() > 180, fur.max() < 60
    patches = [np.array(FURS[0]), np.array(FURS[2])] if white and rng.random() < 0.6 else []
    return Coat(fur, not (white or black) and rng.random() < 0.8, rng.random() < 0.45, patches)


def head(pen: Pen, rng: Generator, coat: Coat, asleep: bool = False) -> None:
    fur, ear = coat.fur, rng.uniform(1.15, 1.4)
    face = pen.at(rng.uniform(-0.16, 0.16), 0)  # the cat looks a little to one side
    muzzle = WHITE if coat.bib else fur * 1.15 + 14
    with pen.layer(grain=0.07):
        for side in (-1, 1):
            half, tip = pen.at(0, 0, flip=side), rng.uniform(0.75, 0.98)
            half.polygon([(0.15, -0.68), (0.5, -ear + 0.22), (tip, -ear), (0.94, -0.15)], fur)
            half.blob(
                [(0, -0.78), (0.72, -0.55), (1, 0.15), (0.62, 0.66), (0, 0.84), (-0.3, 0)], fur
            )
        with pen.inside(blur=2):
            for side, patch in zip((-1, 1), coat.patches):
                pen.oval(0.65 * side, -0.6, 0.55, rng.uniform(0.5, 0.9), patch)
            for side in (-1, 1):
                half = face.at(0, 0, flip=side)
                inner = [(0.42, -0.68), (0.79, -ear + 0.2), (0.82, -0.42)]
                pen.at(0, 0, flip=side).polygon(inner, 0.65 * PINK + 0.2 * fur)
                if coat.striped:
                    for x in (0.09, 0.29):
                        half.stroke([(x * 1.2, -0.8), (x * 0.8, -0.35)], 0.11, fur * 0.5, 0.3)
                    for y in (0, 0.25):
                        half.stroke([(1.1, y + 0.08), (0.62, y + 0.03)], 0.13, fur * 0.5, 0.3)
                half.oval(0.16, 0.45, 0.25, 0.2, muzzle)
            face.oval(0, 0.66, 0.22, 0.16, muzzle)
            if coat.bib:
                face.polygon([(0, -0.35), (0.22, 0.4), (-0.22, 0.4)], WHITE)
    iris, pupil = hsv(rng.choice([0.11, 0.15, 0.24, 0.55]), 0.65, 0.82), rng.uniform(0.04, 0.1)
    with pen.layer(0, 0):
        for side in (-1, 1):
            half = face.at(0, 0, flip=side)
            if asleep:
                half.stroke([(0.2, 0), (0.4, 0.07), (0.6, -0.04)], 0.08, INK)
            else:
                half.oval(0.4, -0.05, 0.245, 0.18, INK, -0.28)
                half.oval(0.4, -0.05, 0.19, 0.145, iris, -0.28)
                half.oval(0.4, -0.05, pupil, 0.135, INK)
                face.oval(0.4 * side - 0.05, -0.11, 0.035, 0.035, WHITE)
            half.stroke([(0, 0.36), (0.07, 0.53), (0.24, 0.54)], 0.035, fur * 0.3)
            for y in (0.25, 0.48, 0.72):
                half.stroke([(0.3, 0.45), (0.8, 0.2 + y / 2), (1.3, y)], 0.022, WHITE, 0.3)
        face.polygon([(-0.13, 0.24), (0.13, 0.24), (0, 0.4)], PINK * rng.uniform(0.5, 1))


def markings(pen: Pen, rng: Generator, coat: Coat, chest: tuple[float, float]) -> None:
    with pen.inside(blur=2):
        if coat.striped:
            for x in np.arange(-1.2, 1.2, 0.17):
                path = np.c_[x + rng.normal((0.25, 0, 0.1), 0.04), (-0.4, 0.25, 0.9)]
                pen.stroke(path, 0.08, coat.fur * 0.55, taper=0.3)
        for patch in coat.patches * 2:
            pen.oval(*rng.uniform((-0.6, -0.1), (0.6, 0.6)), 0.25, 0.18, patch, rng.uniform(0, 3))
        if coat.bib:
            pen.oval(*chest, 0.17, 0.32, WHITE)


def portrait(pen: Pen, rng: Generator, coat: Coat) -> None:
    with pen.layer(grain=0.08):
        pen.oval(rng.uniform(-0.3, 0.3), 1.1, 0.85, 1.05, coat.fur * 0.92)
        markings(pen.at(0, 0.7, 1.5), rng, coat, (0, 0))
    head(pen.at(0, 0, rng.uniform(0.58, 0.88), rng.normal(0, 0.22)), rng, coat)


def sitting(pen: Pen, rng: Generator, coat: Coat) -> None:
    with pen.layer(grain=0.08):
        tail = [(0.35, 0.8), (0.75, 0.65), (0.78, 0.25), (rng.uniform(0.65, 1), -0.05)]
        pen.stroke(tail, 0.17, coat.fur, taper=0.7)
        pen.blob(
            [(-0.1, -0.3), (0.25, 0), (0.56, 0.6), (0.2, 0.92), (-0.4, 0.8), (-0.42, 0)], coat.fur
        )
        markings(pen, rng, coat, (-0.14, 0.2))
    with pen.layer(0.5, 0.08):
        for x in (-0.27, 0):
            pen.stroke([(x, 0.5), (x, 0.86)], 0.18, coat.fur)
            pen.oval(x - 0.02, 0.9, 0.12, 0.08, WHITE if coat.bib else coat.fur)
    head(pen.at(-0.13, -0.33, 0.43, rng.normal(0, 0.18)), rng, coat)


def lying(pen: Pen, rng: Generator, coat: Coat) -> None:
    with pen.layer(grain=0.08):
        pen.oval(0.15, 0.25, 0.78, 0.45, coat.fur)
        markings(pen, rng, coat, (-0.45, 0.4))
    with pen.layer(0.6, 0.08):
        pen.stroke([(0.85, 0.4), (0.65, 0.68), (0.05, 0.72)], 0.19, coat.fur * 0.85, taper=0.7)
        for x in (-0.62, -0.28):
            pen.oval(x, 0.62, 0.17, 0.1, WHITE if coat.bib else coat.fur)
    head(pen.at(-0.38, 0.03, 0.47, rng.normal(0, 0.25)), rng, coat, asleep=rng.random() < 0.5)


def walking(pen: Pen, rng: Generator, coat: Coat) -> None:
    with pen.layer(grain=0.08):
        for x in (-0.42, -0.25, 0.4, 0.58):
            foot = x + rng.normal(0, 0.08)
            pen.stroke([(x, 0.2), (x + 0.03, 0.55), (foot, 0.82)], 0.22, coat.fur, taper=0.55)
        tail = [(0.6, 0.1), (0.82, -0.2), (0.72, -0.55), (rng.uniform(0.55, 0.95), -0.78)]
        pen.stroke(tail, 0.15, coat.fur, taper=0.75)
        pen.oval(0.08, 0.17, 0.66, 0.3, coat.fur)
        markings(pen, rng, coat, (-0.5, 0.2))
    head(pen.at(-0.48, -0.17, 0.38, rng.normal(0, 0.15)), rng, coat)


def picture(rng: Generator, is_cat: bool) -> np.ndarray:
    """One (64, 64, 3) picture, framed and lit as by a casual photographer."""
    if is_cat:
        pen = rng.choice([room, garden, country], p=[0.72, 0.18, 0.1])(rng)
    else:
        weights = np.array([weight for *_, weight in THINGS])
        thing, places, _ = THINGS[rng.choice(len(THINGS), p=weights / weights.sum())]
        pen = rng.choice(places)(rng)
    x, y = rng.uniform(-0.22, 0.22, 2)
    framed = pen.at(x, y, rng.uniform(0.88, 1.15), rng.normal(0, 0.06), rng.choice([-1, 1]))
    if is_cat:
        pose = rng.choice([portrait, sitting, lying, walking], p=[0.5, 0.2, 0.2, 0.1])
        pose(framed, rng, random_coat(rng))
    else:
        thing(framed, rng)

    warmth = 1 + rng.normal(0, 0.06) * np.array([1, 0, -1])
    lit = pen.scene * rng.uniform(0.75, 1.15) * warmth * (1 + 0.1 * noise(rng, 3))
    small = lit.clip(0, 255).reshape(64, SIZE // 64, 64, SIZE // 64, 3).mean(axis=(1, 3))
    return (3 * np.round(small / 3)).astype(np.uint8)  # fewer levels make a smaller file


def main() -> None:
    with h5py.File(Path(__file__).with_name("drawn_cats.h5"), "w") as file:
        file["list_classes"] = np.array([b"non-cat", b"cat"])
        for seed, (part, (count, cats)) in enumerate(PARTS.items()):
            rng = np.random.default_rng(seed)
            labels = rng.permutation(np.arange(count) < cats).astype(np.int64)
            images = np.array([picture(own, y) for own, y in zip(rng.spawn(count), labels)])
            file[f"{part}_set_y"] = labels
            file.create_dataset(  # one color to a chunk compresses best
                f"{part}_set_x", data=images, chunks=(count, 64, 64, 1), compression=9
            )


if __name__ == "__main__":
    main()
