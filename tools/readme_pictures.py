"""Capture the README's pictures from the running course: `python -m tools.readme_pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from tools.browser import course

DOCS = Path(__file__).parent.parent / "docs"
WRONG = """@exercise("linear.cost")
def cost(theta, X, y):
    errors = predict(theta, X) - y
    return np.sum(errors**2) / 2"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, course(Path(folder)) as shown:
        shown.open("03_gradient_descent.ipynb")
        shown.command("notebook:run-all-cells")
        shown.page.wait_for_timeout(1500)

        lab = shown.cell("labs.learning_rate").locator(".mlnotes-lab")
        rate, frames = lab.get_by_role("slider").first, []
        rate.press("Home")
        for presses in [7] * 15 + [2] * 6 + [1] * 8:
            for _ in range(presses):
                rate.press("ArrowRight")
            shown.page.wait_for_timeout(400)
            frames.append(Image.open(io.BytesIO(lab.screenshot())).convert("RGB"))
        palette = frames[-4].quantize(255, Image.Quantize.MAXCOVERAGE)
        first, *rest = (
            frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
        )
        pace = [130] * 20 + [450] * 9
        first.save(DOCS / "lab.gif", save_all=True, append_images=rest, duration=pace, loop=0)

        cell = shown.type('"linear.cost"', WRONG)
        cell.get_by_text("not yet").wait_for()
        cell.screenshot(path=DOCS / "verdict.png")
