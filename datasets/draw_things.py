"""The places of the drawn cat set, and everything in it that is not a cat."""

import numpy as np
from draw_pen import Pen, hsv
from numpy.random import Generator

INK, WHITE = (25, 20, 22), (242, 238, 230)


def bright(rng: Generator) -> np.ndarray:
    hue = rng.choice([0, 0.05, 0.13, 0.58, 0.75, 0.9]) + rng.normal(0, 0.02)
    return hsv(hue, rng.uniform(0.55, 0.95), rng.uniform(0.75, 1))


def muted(rng: Generator) -> np.ndarray:
    hue = rng.choice([0.02, 0.07, 0.1, 0.12, 0.5, 0.6, 0.9]) + rng.normal(0, 0.02)
    return hsv(hue, rng.uniform(0.08, 0.5), rng.uniform(0.2, 0.95))


def green(rng: Generator, value: float = 0.6) -> np.ndarray:
    return hsv(rng.uniform(0.2, 0.36), rng.uniform(0.5, 0.85), value * rng.uniform(0.5, 1.3))


def room(rng: Generator) -> Pen:
    wall, floor, x = muted(rng), rng.uniform(0.1, 0.7), rng.uniform(-1.2, 0.6)
    pen = Pen(rng, wall, wall * 0.7)
    with pen.at(0, 0).layer(0.3, blur=rng.uniform(1, 5)):
        back = pen.at(0, 0, turn=rng.normal(0, 0.12))
        if rng.random() < 0.5:  # a window
            back.box(x, -1.5, x + 0.8, floor - 0.4, muted(rng))
            for left in (x + 0.06, x + 0.43):
                back.box(
                    left, -1.5, left + 0.31, floor - 0.47, hsv(0.57, rng.uniform(0, 0.3), 0.95)
                )
        back.box(-2, floor, 2, 2, muted(rng))
        back.oval(rng.uniform(-1, 1), 0.85, 1, 0.35, muted(rng))  # a cushion
    return pen


def garden(rng: Generator) -> Pen:
    value = rng.uniform(0.25, 0.75)
    pen = Pen(rng, green(rng, value), green(rng, value * 0.7))
    for blur, count in ((5, 30), (1, 22)):
        with pen.layer(0.6, blur=blur):
            for x, y in rng.uniform(-1, 1, (count, 2)):
                length = rng.uniform(0.1, 0.3)
                pen.oval(x, y, length, length / 3, green(rng, value), rng.uniform(0, 3))
    return pen


def country(rng: Generator) -> Pen:
    dusk = rng.random() < 0.35
    zenith = hsv(rng.uniform(0.56, 0.64), rng.uniform(0.15, 0.75), 0.45 if dusk else 0.9)
    pen = Pen(rng, zenith, hsv(rng.uniform(0.02, 0.12), 0.95, 1.3) if dusk else WHITE)
    with pen.layer(0, blur=3):
        if dusk:
            pen.oval(rng.uniform(-0.7, 0.7), rng.uniform(-0.2, 0.1), 0.16, 0.16, (255, 235, 160))
        for x, y in rng.uniform((-1, -0.9), (1, -0.2), (3, 2)):
            for dx, dy in rng.normal(0, (0.15, 0.03), (4, 2)):
                pen.oval(x + dx, y + dy, 0.2, 0.06, (225, 150, 130) if dusk else WHITE)
    for depth, level in enumerate(np.array([0, 0.3, 0.6]) + rng.uniform(-0.1, 0.2)):
        with pen.layer(0.2, 0.02 + 0.03 * depth):
            ridge = np.c_[np.linspace(-1, 1, 9), level + rng.normal(0, 0.15 / (1 + 2 * depth), 9)]
            color = zenith * 0.65 if depth == 0 else green(rng, 0.2 if dusk else 0.6)
            pen.polygon([*ridge, (1, 1), (-1, 1)], color)
    return pen


def flowers(pen: Pen, rng: Generator) -> None:
    count, petals = rng.choice([1, 1, 2, 3, 6]), rng.integers(5, 13)
    color = bright(rng) if rng.random() < 0.8 else np.array(WHITE)
    for x, y in rng.uniform(-0.75, 0.75, (count, 2)) * (1 - 0.8 / count):
        bloom = pen.at(x, y, rng.uniform(0.6, 0.9) / count**0.5, rng.uniform(0, 6))
        with pen.layer():
            pen.stroke([(x, y), (x + 0.08, y + 0.7), (x, 2)], 0.05, green(rng))
            for turn in np.arange(petals) * 2 * np.pi / petals:
                petal = bloom.at(0, 0, turn=turn)
                petal.oval(0.55, 0, 0.45, 1.5 / petals, color * rng.uniform(0.8, 1.05))
                petal.stroke([(0.2, 0), (0.65, 0)], 0.07, color * 0.65, taper=0.2)
            bloom.oval(0, 0, 0.22, 0.22, hsv(0.12, 0.9, rng.uniform(0.3, 1)))


def butterfly(pen: Pen, rng: Generator) -> None:
    color, body = bright(rng), pen.at(0, 0, 0.8, rng.normal(0, 0.6))
    with pen.layer(0.6):
        for side in (-1, 1):
            half = body.at(0, 0, flip=side)
            for x, y, size, turn in ((0.35, 0.35, 0.4, 0.9), (0.5, -0.3, 0.58, -0.7)):
                half.oval(x, y, size, size * 0.62, INK, turn)
                half.oval(x * 0.9, y * 0.9, size * 0.8, size * 0.48, color, turn)
                half.oval(x * 1.45, y * 1.45, 0.07, 0.07, WHITE)
            half.stroke([(0, -0.4), (0.08, -0.65), (0.22, -0.8)], 0.03, INK)
        body.oval(0, 0, 0.08, 0.48, INK)


def bird(pen: Pen, rng: Generator) -> None:
    back, breast = rng.permutation([bright(rng), muted(rng)])
    with pen.layer(grain=0.07):
        pen.stroke([(-2, 0.75), (0, 0.6), (2, rng.uniform(0, 0.9))], 0.13, (95, 65, 42))
        for x in (-0.08, 0.1):
            pen.stroke([(x, 0.3), (x + 0.03, 0.58)], 0.035, INK)
        pen.polygon([(-0.2, -0.05), (-0.95, 0.3), (-0.85, 0.42), (-0.1, 0.25)], back * 0.7)
        pen.oval(0, 0.02, 0.47, 0.34, breast, -0.6)
        pen.polygon([(0.45, -0.46), (0.75, -0.36), (0.45, -0.3)], (235, 175, 50))
        pen.oval(0.28, -0.38, 0.24, 0.23, back)
        pen.oval(-0.15, 0, 0.4, 0.19, back * 0.85, -0.6)
        pen.oval(0.36, -0.42, 0.045, 0.045, INK)


def owl(pen: Pen, rng: Generator) -> None:
    """Two round eyes on a furry shape: the nearest thing to a cat that is not one."""
    color = hsv(0.08, rng.uniform(0.15, 0.6), rng.uniform(0.45, 0.8))
    with pen.layer(grain=0.1):
        pen.stroke([(-2, 0.95), (2, 0.8)], 0.16, (85, 60, 40))
        pen.oval(0, 0.22, 0.52, 0.62, color)
        for x, y in rng.normal((0, 0.35), (0.14, 0.17), (22, 2)):
            pen.oval(x, y, 0.025, 0.06, color * 0.5)
        pen.oval(0, -0.36, 0.5, 0.4, color)
        for x in (-0.21, 0.21):
            pen.oval(2.1 * x, 0.25, 0.14, 0.45, color * 0.65)
            for radius, ring in ((0.23, color * 1.4), (0.13, (240, 170, 30)), (0.075, INK)):
                pen.oval(x, -0.36, radius, radius, ring)
        pen.polygon([(-0.06, -0.27), (0.06, -0.27), (0, -0.06)], INK)


def town(pen: Pen, rng: Generator) -> None:
    tall = rng.random() < 0.5
    for x in rng.permutation(np.arange(-1.5, 1.5, 0.52)):
        top, color = rng.uniform(-0.9, 0) if tall else rng.uniform(-0.2, 0.2), muted(rng)
        glass = (250, 220, 130) if color.mean() < 110 else (50, 65, 85)
        with pen.layer(0.4):
            pen.box(x, top, x + 0.5, 2, color if tall else (color + bright(rng)) / 2)
            if not tall:
                pen.polygon(
                    [(x - 0.05, top), (x + 0.25, top - 0.3), (x + 0.55, top)], (140, 60, 45)
                )
            for y in np.arange(top + 0.1, 1.4, 0.2 if tall else 0.34):
                for left in (x + 0.08, x + 0.3):
                    pen.box(left, y, left + 0.12, y + (0.1 if tall else 0.18), glass)


def boat(pen: Pen, rng: Generator) -> None:
    sea = hsv(rng.uniform(0.52, 0.62), 0.7, rng.uniform(0.35, 0.7))
    with pen.layer(0):
        pen.box(-3, 0.1, 3, 3, sea)
        for x, y in rng.uniform((-1.3, 0.15), (1.3, 1.3), (50, 2)):
            pen.oval(x, y, 0.18, 0.014, sea * rng.uniform(0.7, 1.2) + 25)
    with pen.layer(0.5):
        pen.polygon([(-0.55, 0.35), (0.62, 0.33), (0.4, 0.56), (-0.45, 0.56)], bright(rng) * 0.7)
        pen.polygon([(-0.03, -0.8), (-0.03, 0.27), (-0.55, 0.27)], WHITE)
        pen.polygon([(0.04, -0.65), (0.55, 0.25), (0.04, 0.25)], bright(rng))
        pen.stroke([(0, -0.85), (0, 0.35)], 0.03, INK)


def trees(pen: Pen, rng: Generator) -> None:
    hue = rng.choice([0.06, 0.25, 0.3, 0.93])
    for x in rng.uniform(-0.8, 0.8, rng.integers(1, 4)):
        tree = pen.at(x, 0.7, rng.uniform(0.6, 1.1))
        with pen.layer(grain=0.12):
            tree.stroke([(0, 0), (0.03, -0.4), (0, -0.8)], 0.15, (80, 55, 38), taper=0.5)
            for dx, dy in rng.normal((0, -0.95), (0.24, 0.19), (70, 2)):
                tree.oval(dx, dy, 0.11, 0.08, hsv(hue, 0.65, rng.uniform(0.35, 0.85)))


def mug(pen: Pen, rng: Generator) -> None:
    color = bright(rng) if rng.random() < 0.6 else np.array(WHITE)
    with pen.layer(grain=0):
        pen.oval(0, 0.56, 0.8, 0.2, WHITE)
    with pen.layer(grain=0):
        pen.stroke([(0.4, -0.2), (0.72, -0.15), (0.68, 0.18), (0.4, 0.3)], 0.11, color)
        pen.box(-0.45, -0.4, 0.45, 0.45, color)
        pen.oval(0, 0.45, 0.45, 0.13, color)
        pen.box(-0.45, -0.05, 0.45, 0.12, bright(rng))
        pen.oval(0, -0.4, 0.45, 0.15, color * 0.8)
        pen.oval(0, -0.38, 0.38, 0.1, (70, 40, 22))


def fruit(pen: Pen, rng: Generator) -> None:
    for x, y in ((-0.2, -0.25), (0.22, -0.28), (-0.45, 0.02), (0.45, 0.02), (0, 0.05)):
        with pen.layer():
            pen.oval(x, y, 0.26, 0.25, hsv(rng.choice([0, 0.07, 0.14, 0.22]), 0.85, 0.85))
            pen.stroke([(x, y - 0.17), (x + 0.04, y - 0.3)], 0.03, INK)
    with pen.layer():
        t = np.linspace(0, np.pi, 20)
        pen.polygon(np.c_[0.82 * np.cos(t), 0.15 + 0.55 * np.sin(t)], muted(rng))


# Each thing, the places where it is found, and how often it is drawn.
THINGS = [
    (flowers, [garden, garden, garden, room], 7),
    (butterfly, [garden, garden, room], 2),
    (bird, [garden, country], 2),
    (owl, [garden, country], 1),
    (town, [country], 3),
    (boat, [country], 1),
    (trees, [country], 2),
    (mug, [room], 2),
    (fruit, [room], 2),
]
