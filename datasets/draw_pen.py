"""A pen for the drawn cat set: rounded shapes on layers, shaded and stacked into a scene."""

import colorsys
import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageDraw
from scipy import interpolate, ndimage

SIZE = 256  # drawn four times too large, and shrunk for smooth edges
Color = np.ndarray | tuple[float, float, float]
Points = Sequence[tuple[float, float]] | np.ndarray


def hsv(hue: float, saturation: float, value: float) -> np.ndarray:
    return 255 * np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value))


def noise(rng: np.random.Generator, cells: int) -> np.ndarray:
    """Smooth blotches, about `cells` across the picture, as (SIZE, SIZE, 1)."""
    coarse = Image.fromarray(rng.standard_normal((cells, cells), dtype=np.float32))
    return np.asarray(coarse.resize((SIZE, SIZE), Image.Resampling.BICUBIC))[..., None]


class Pen:
    """Draws on a scene that runs from -1 to 1 both ways, with y pointing down."""

    def __init__(self, rng: np.random.Generator, top: Color, bottom: Color) -> None:
        self.rng = rng
        self.scene = np.linspace(top, bottom, SIZE)[:, None] * np.ones((SIZE, SIZE, 1))
        self.light = rng.uniform(-1, 1), -1.0
        self.matrix, self.origin = np.eye(2) * SIZE / 2, np.full(2, SIZE / 2)
        self.sheet = Image.new("RGBA", (SIZE, SIZE))

    def at(self, x: float, y: float, scale: float = 1, turn: float = 0, flip: int = 1) -> "Pen":
        """A pen on the same scene, with its origin at (x, y)."""
        pen, cos, sin = copy.copy(self), np.cos(turn), np.sin(turn)
        pen.origin = self.origin + self.matrix @ (x, y)
        pen.matrix = scale * self.matrix @ [[flip * cos, -sin], [flip * sin, cos]]
        return pen

    def polygon(self, points: Points, color: Color) -> None:
        pixels = np.asarray(points) @ self.matrix.T + self.origin
        fill = tuple(np.clip(color, 0, 255).astype(int))
        ImageDraw.Draw(self.sheet).polygon(pixels.ravel().tolist(), fill=fill)

    def box(self, left: float, top: float, right: float, bottom: float, color: Color) -> None:
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], color)

    def oval(self, x: float, y: float, rx: float, ry: float, color: Color, turn: float = 0) -> None:
        t = np.linspace(0, 2 * np.pi, 40)
        self.at(x, y, turn=turn).polygon(np.c_[rx * np.cos(t), ry * np.sin(t)], color)

    def blob(self, points: Points, color: Color) -> None:
        """A rounded shape through the points."""
        ring = np.vstack([points, points[0]])
        curve = interpolate.CubicSpline(np.arange(len(ring)), ring, bc_type="periodic")
        self.polygon(curve(np.linspace(0, len(points), 80)), color)

    def stroke(self, points: Points, width: float, color: Color, taper: float = 1) -> None:
        """A curve through the points, which ends `taper` times as wide as it starts."""
        curve = interpolate.CubicSpline(np.linspace(0, 1, len(points)), points)
        t = np.linspace(0, 1, 24)
        middle, along = curve(t), curve(t, 1)
        radii = np.linspace(width, width * taper, 24)[:, None] / 2
        across = radii * along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True)
        self.polygon(np.vstack([middle + across, (middle - across)[::-1]]), color)
        for end in (0, -1):
            self.oval(*middle[end], radii[end, 0], radii[end, 0], color)

    @contextmanager
    def inside(self, blur: float = 1.5) -> Iterator[None]:
        """Paint soft markings on what this layer already holds."""
        outline = self.sheet.getchannel("A")
        under = np.asarray(self.sheet, dtype=float)
        self.sheet.paste(0, (0, 0, SIZE, SIZE))
        yield
        paint = ndimage.gaussian_filter(np.asarray(self.sheet, dtype=float), (blur, blur, 0))
        mixed = under * (1 - paint[..., 3:] / 255) + paint
        self.sheet.paste(Image.fromarray(mixed.clip(0, 255).astype(np.uint8)))
        self.sheet.putalpha(outline)

    @contextmanager
    def layer(self, relief: float = 1, grain: float = 0.03, blur: float = 0) -> Iterator[None]:
        """What is drawn inside is lit as one solid thing, and casts a shadow on the scene."""
        yield
        sheet = np.asarray(self.sheet, dtype=float)
        self.sheet.paste(0, (0, 0, SIZE, SIZE))
        cover = sheet[..., 3:] / 255
        bulge = ndimage.gaussian_filter(cover, (10, 10, 0))
        down, right = np.gradient(bulge, axis=(0, 1))
        facing = -(right * self.light[0] + down * self.light[1])
        texture = grain * (noise(self.rng, 70) + 0.6 * noise(self.rng, 16))
        shade = 1 + relief * (6 * facing + 0.3 * (bulge - 0.9)) + texture
        paint = np.dstack([(sheet[..., :3] + 12) * shade - 12, np.ones_like(cover)]) * cover
        paint = ndimage.gaussian_filter(paint, (blur, blur, 0))
        self.scene *= 1 - 0.45 * relief * ndimage.shift(bulge, (6, 0, 0), order=0, mode="nearest")
        self.scene[:] = self.scene * (1 - paint[..., 3:]) + paint[..., :3]
