"""A figure without axes, for pictures that are placed by the pixel. It draws very quickly."""

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from mlnotes.plots.style import WIDTH


def sheet(height: int) -> Figure:
    """A blank figure of a cell's width and this many pixels high. Finish it as a photo."""
    figure = Figure((WIDTH, height / 100), dpi=100, facecolor="white")
    FigureCanvasAgg(figure)
    return figure
