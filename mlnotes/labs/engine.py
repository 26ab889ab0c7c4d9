"""The one engine behind every lab: it keeps a figure, and repaints only the parts that move."""

import html
import linecache
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import ipywidgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from threadpoolctl import ThreadpoolController
from traitlets import Unicode

from mlnotes.labs.controls import Control, Slider, accessibility
from mlnotes.plots.style import Picture, jpeg, pixels

Values = Mapping[str, Any]
# An action gets the controls' values and returns those to change, or None if it has finished.
Action = Callable[..., Values | None]
FRAME_MILLISECONDS = 50


class _Image(ipywidgets.Image):
    # The tooltip is the image's only accessible name. Without this, it breaks the browser's view.
    description = Unicode("").tag(sync=True)


class Lab:
    """Controls, presets and a picture that follows them. As a cell's last line, it shows itself.

    `draw` takes the controls' values by name, updates the `moving` artists, and returns a
    caption. If it has to train, it yields a caption for each frame instead. `play` is an action
    that repeats while Play is down, or the name of a slider to run through. Each of `buttons`
    is an action too.
    """

    opened: ClassVar[dict[str, "Lab"]] = {}  # the latest of each kind

    def __init__(
        self,
        figure: Figure,
        moving: Sequence[Artist],
        draw: Callable[..., str | Iterator[str]],
        *,
        alt: str,
        controls: Mapping[str, Control],
        presets: Mapping[str, Values],
        play: Action | str | None = None,
        buttons: Mapping[str, Action] | None = None,
    ) -> None:
        self.figure, self.moving, self.draw, self.alt = figure, moving, draw, alt
        self.controls, self.presets, self.buttons = controls, presets, buttons or {}
        self.play = play
        self.caption = ""
        self.error: Exception | None = None
        self._lock = threading.RLock()  # JupyterLab sends widget events on a thread of their own
        self._blas = ThreadpoolController()
        self._holding = False
        self._background = None
        self._build()
        self._pause_others()
        Lab.opened[draw.__qualname__] = self
        self.set()

    @property
    def values(self) -> dict[str, Any]:
        return {name: widget.value for name, widget in self.widgets.items()}

    @property
    def frame(self) -> bytes:
        """The picture on show, as JPEG."""
        return bytes(self._image.value)

    def set(self, **values: Any) -> None:
        """Move any number of controls, and repaint once."""
        self.act(lambda **_: values)

    def preset(self, name: str) -> None:
        """Go to a preset. The controls that it does not name go back to where they began."""
        self.set(**{key: c.value for key, c in self.controls.items()} | dict(self.presets[name]))

    def tick(self) -> None:
        """Advance by one frame, as Play does."""
        if self.play and not self.act(
            self._run_slider if isinstance(self.play, str) else self.play
        ):
            self._playing.value = False

    def act(self, action: Action) -> bool:
        """Carry out an action and repaint. False if it has finished or failed."""
        with (
            self._lock,
            np.errstate(all="ignore"),  # a diverging run is drawn, not warned of
            self._blas.limit(limits=1),  # idle BLAS threads spin, and hold up the browser
        ):
            self.error = None
            try:
                if (changes := action(**self.values)) is None:
                    return False
                self._move(changes)
                drawn = self.draw(**self.values)
                for caption in [drawn] if isinstance(drawn, str) else drawn:
                    self._paint()
                    self._say(caption)
            except Exception as error:
                self.error = error
                self._say(_explain(error))
            return self.error is None

    def _move(self, changes: Values) -> None:
        self._holding = True
        try:
            for name, value in changes.items():
                widget = self.widgets[name]
                if isinstance(widget, ipywidgets.SelectionSlider):
                    value = min((abs(stop - value), stop) for _, stop in widget.options)[1]
                widget.value = value
        finally:
            self._holding = False

    def _paint(self) -> None:
        canvas: Any = self.figure.canvas
        if self._background is None:
            self.figure.draw_without_rendering()  # lay out once, with everything in place
            self.figure.set_layout_engine("none")
            for artist in self.moving:
                artist.set_animated(True)
            visible = [artist.get_visible() for artist in self.moving]
            for artist in self.moving:  # Matplotlib draws images even when they are animated
                artist.set_visible(False)
            canvas.draw()
            for artist, was in zip(self.moving, visible):
                artist.set_visible(was)
            self._background = canvas.copy_from_bbox(self.figure.bbox)
        canvas.restore_region(self._background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        self._image.value = jpeg(pixels(self.figure), 90)

    def _say(self, caption: str) -> None:
        self.caption = caption
        style = "line-height:1.45;min-height:3em;white-space:pre-wrap"
        if self.error:
            style += ";border-left:4px solid #D55E00;padding-left:8px"
        self._text.value = (
            f'<div class="mathjax_ignore" style="{style}">{html.escape(caption)}</div>'
        )

    def _run_slider(self, **values: Any) -> Values | None:
        name = str(self.play)
        slider = self.widgets[name]
        return {name: values[name] + slider.step} if values[name] < slider.max else None

    def _pause_others(self) -> None:
        for lab in Lab.opened.values():
            if lab is not self:
                lab._playing.value = False

    def _on_change(self, _: Any) -> None:
        if not self._holding:
            self.set()

    def _on_clock(self, _: Any) -> None:
        if self._playing.value:
            self.tick()

    def _on_play(self, change: Any) -> None:
        self._playing.description, self._playing.icon = (
            ("Pause", "pause") if change.new else ("Play", "play")
        )
        if change.new:
            self._pause_others()
            if isinstance(self.play, str):
                self.set(**{self.play: self.widgets[self.play].min})
        self._clock.playing = change.new

    def _build(self) -> None:
        def button(label: str, press: Callable[[], Any]) -> ipywidgets.Button:
            widget = ipywidgets.Button(description=label, layout={"width": "auto"})
            widget.on_click(lambda _: press())
            return widget

        self.widgets: dict[str, Any] = {}
        longest = max((len(control.label) for control in self.controls.values()), default=0)
        for name, control in self.controls.items():
            stops = [preset[name] for preset in self.presets.values() if name in preset]
            widget = control.widget(stops) if isinstance(control, Slider) else control.widget()
            widget.style.description_width = f"{min(125, 7 * longest + 12)}px"
            widget.observe(self._on_change, "value")
            self.widgets[name] = widget
        # The browser keeps the time. It holds a tick back while the kernel is busy with the last,
        # so no backlog builds up, and the lab stops when its page closes.
        self._clock = ipywidgets.Play(
            interval=FRAME_MILLISECONDS, max=10**9, layout={"display": "none"}
        )
        self._clock.observe(self._on_clock, "value")
        self._playing: Any = ipywidgets.ToggleButton(
            description="Play", icon="play", button_style="primary", layout={"width": "90px"}
        )
        self._playing.observe(self._on_play, "value")
        row = [self._playing, self._clock] if self.play else []
        row += [button(label, partial(self.act, act)) for label, act in self.buttons.items()]
        row += [ipywidgets.Label("Try:", layout={"margin": "2px 4px 2px 10px"})]
        row += [button(name, partial(self.preset, name)) for name in self.presets]
        self._width = round(self.figure.get_figwidth() * 100)
        size = {"width": "100%", "max_width": f"{self._width}px", "margin": "4px 0"}
        self._image = _Image(format="jpeg", tooltip=self.alt, layout=size)
        self._text = ipywidgets.HTML()
        columns = 3 if len(self.widgets) > 6 else 2
        grid = {"grid_template_columns": f"repeat({columns}, minmax(0, 1fr))", "overflow": "hidden"}
        self._view = ipywidgets.VBox(
            [
                ipywidgets.Box(row, layout={"flex_flow": "row wrap"}),
                ipywidgets.GridBox(list(self.widgets.values()), layout=grid),
                self._image,
                self._text,
                accessibility(),
            ],
            layout={"max_width": "900px"},
        ).add_class("mlnotes-lab")

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The widget, and a still picture for wherever widgets do not run."""
        still, about = Picture(self.frame, "image/jpeg", self._width, self.alt)._repr_mimebundle_()
        del still["text/html"]
        return self._view._repr_mimebundle_() | still | {"text/plain": f"Lab: {self.alt}"}, about


def _explain(error: Exception) -> str:
    """An error, at the learner's own line if it has one."""
    said = f"{type(error).__name__}: {error}".removesuffix(": ")
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == "__main__":
            source = linecache.getline(frame.f_code.co_filename, line).strip()
            return f"Your {frame.f_code.co_name} stopped at line {line}:  {source}\n{said}"
    return f"The lab stopped with {said}\nIf it uses a function of yours, does that pass its check?"
