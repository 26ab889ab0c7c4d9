"""Steering a car with a network.

A pose is [x, y, heading], in meters and in radians counterclockwise from the x axis. Steering is
the angle turned in each meter, and is positive to the left.
"""

from collections.abc import Callable

import numpy as np

from mlnotes.arrays import Array, Matrix, Vector


def move(pose: Vector, steering: float) -> Vector:
    """The pose after turning by `steering`, and then rolling one meter."""
    x, y, heading = pose
    heading = heading + steering
    return np.array([x + np.cos(heading), y + np.sin(heading), heading])


def steering_to(ahead: Vector, left: Vector) -> Vector:
    """The steady steering that takes the car through each goal."""
    return 2 * left / (ahead**2 + left**2)


def mirror(images: Array, steering: Vector) -> tuple[Array, Vector]:
    """The examples, followed by their mirror images."""
    flipped = images[:, :, ::-1]  # (m, rows, columns)
    return np.concatenate([images, flipped]), np.concatenate([steering, -steering])


def nearest_direction(steering: Vector, directions: Vector) -> Vector:
    """For each steering, the index of the closest direction. In a tie, the first."""
    gaps = np.abs(steering[:, None] - directions)  # (m, directions)
    return np.argmin(gaps, axis=1)


def blend(H: Matrix, directions: Vector) -> Vector:
    """For each row of outputs, the mean of the directions, weighted by those outputs."""
    return H @ directions / np.sum(H, axis=1)  # (m,)


def drive(driver: Callable, pose: Vector, bumps: Vector) -> Matrix:
    """Every pose of a drive, from the given one on. Each bump adds to one meter's steering."""
    path = [pose]
    for bump in bumps:
        pose = move(pose, driver(pose) + bump)
        path.append(pose)
    return np.array(path)  # (len(bumps) + 1, 3)
