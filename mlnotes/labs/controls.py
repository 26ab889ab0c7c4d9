"""The controls that a lab can declare. Each makes a widget, and knows the values worth testing."""

import html
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import ipywidgets
import numpy as np

# ipywidgets has no setting for these. It leaves a slider's handle without a name, has a log slider
# announce its position and not its value, and lets JupyterLab take a menu's keys as commands.
_MEND = """
const box = this.closest(".widget-vbox")
const mend = () => {
    for (const slider of box.querySelectorAll(".widget-slider")) {
        const [label, handle, readout] = ["label", "[role=slider]", ".widget-readout"]
            .map(part => slider.querySelector(part))
        handle.setAttribute("aria-label", label.textContent)
        handle.setAttribute("aria-valuetext", readout.textContent)
        readout.tabIndex = -1
    }
}
mend()
new MutationObserver(mend).observe(box, {childList: true, subtree: true})
box.addEventListener("keydown", event => {
    const held = event.shiftKey || event.ctrlKey || event.metaKey
    if (event.target.matches("select") && !held) event.stopPropagation()
})
"""


def accessibility() -> ipywidgets.HTML:
    """An unseen widget that fits the controls in its VBox for screen readers and the keyboard.

    The empty image fails to load, which runs the script. Unlike a script among a cell's outputs,
    it runs for each view of the lab, and is not saved with them. Menus get the browser's own arrow,
    since ipywidgets' is black in the dark theme too.
    """
    trigger = f'<img src="data:," alt="" onerror="{html.escape(_MEND)}">'
    arrows = ".mlnotes-lab .widget-dropdown select {appearance: auto; background-image: none}"
    return ipywidgets.HTML(f"<style>{arrows}</style>{trigger}", layout={"display": "none"})


def _look(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "tooltip": label,
        "layout": {"width": "auto"},
    }


class Slider(NamedTuple):
    """Whole numbers if `low`, `high` and `step` all are. With `log`, `step` is in decades."""

    label: str
    low: float
    high: float
    value: float
    step: float = 1
    log: bool = False

    def widget(self, stops: Sequence[float] = ()) -> ipywidgets.Widget:
        """A log slider stops at round numbers, and at the `stops` that presets need."""
        if self.log:
            count = round(math.log10(self.high / self.low) / self.step) + 1
            grid = [float(f"{value:.2g}") for value in np.geomspace(self.low, self.high, count)]
            values = sorted({*grid[1:-1], self.low, self.high, self.value, *stops})
            options = [(f"{v:,.0f}" if v >= 1000 else f"{v:.4g}", v) for v in values]
            return ipywidgets.SelectionSlider(
                options=options, value=self.value, **_look(self.label)
            )
        settings = {"value": self.value, "step": self.step, **_look(self.label)}
        if all(isinstance(number, int) for number in (self.low, self.high, self.step)):
            return ipywidgets.IntSlider(min=self.low, max=self.high, **settings)
        digits = f".{len(f'{self.step:f}'.rstrip('0').partition('.')[2])}f"  # as many as the step
        return ipywidgets.FloatSlider(
            min=self.low, max=self.high, readout_format=digits, **settings
        )

    def extremes(self) -> Sequence[Any]:
        return self.low, self.high


class Choice(NamedTuple):
    label: str
    options: Sequence[Any]
    value: Any

    def widget(self) -> ipywidgets.Widget:
        return ipywidgets.Dropdown(options=self.options, value=self.value, **_look(self.label))

    def extremes(self) -> Sequence[Any]:
        return [*self.options[:-1][:8], self.options[-1]]


class Toggle(NamedTuple):
    label: str
    value: bool = False

    def widget(self) -> ipywidgets.Widget:
        return ipywidgets.Checkbox(value=self.value, **_look(self.label))

    def extremes(self) -> Sequence[Any]:
        return False, True


class Text(NamedTuple):
    """A box to type in, as wide as the lab."""

    label: str
    value: str
    rows: int = 3

    def widget(self) -> ipywidgets.Widget:
        box = ipywidgets.Textarea(value=self.value, rows=self.rows, **_look(self.label))
        box.layout.grid_area = "auto / 1 / auto / -1"
        return box

    def extremes(self) -> Sequence[Any]:
        return "", "$\\frac{ <b>Éa & 😺 $" * 40


Control = Slider | Choice | Toggle | Text
