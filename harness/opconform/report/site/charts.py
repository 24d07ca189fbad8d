"""The pictures, as SVG that is put into a page and takes its text colour."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from typing import Any

import matplotlib as mpl
import numpy as np
from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from opconform.model.results import BINS, MOST_ULPS, REACH, Profile
from opconform.report.site.history import Point
from opconform.report.support import WORDS, Support

_INK = "#010203"  # a colour of no other use, which becomes the page's own
_STYLE: dict[Any, Any] = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor"), _INK),
    **dict.fromkeys(("xtick.color", "ytick.color"), _INK),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "text.parse_math"), False),
    "svg.fonttype": "none",
    "svg.hashsalt": "opconform",
}
# Okabe and Ito's, which differ for most eyes, and show on light and on dark.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
# Each style of line, with its dashes as SVG spells them.
_DASHES = {"-": "none", "--": "8 4", ":": "2 3"}
_LINES = list(product(_DASHES, _COLOURS))
_TRENDS = {
    Support.INEXACT: (":", _COLOURS[0]),
    Support.FAILS_TRIGGERS: ("--", _COLOURS[4]),
    Support.FAILS_PLAIN: ("-", _COLOURS[1]),
}
_LEAST_ULPS = 0.1
_MOST_LABELS = 5


@dataclass(frozen=True)
class Chart:
    """A picture, and for its legend the name, the colour and the dashes of each line."""

    svg: Markup
    lines: list[tuple[str, str, str]]


def error_chart(profiles: Mapping[str, Profile], label: str) -> Chart:
    """Plot error against input. Backends whose errors are the same share a line."""
    lines: dict[tuple[float, ...], list[str]] = {}
    for backend, profile in profiles.items():
        lines.setdefault(tuple(profile), []).append(backend)
    with mpl.rc_context(_STYLE):
        axes = _axes(height=2.8)
        for (worst, names), (line, colour) in zip(lines.items(), cycle(_LINES)):
            known = np.flatnonzero(np.array(worst) >= 0)
            heights = np.log10(np.maximum(np.take(worst, known), _LEAST_ULPS))
            axes.plot(
                known + 0.5, heights, line, color=colour, linewidth=1.3, label=", ".join(names)
            )
        powers = (-REACH // 2, 0, REACH // 2)
        ticks = {
            BINS / 2 + s * 2 * (p + REACH): f"{s * 2.0**p:.3g}" for s in (-1, 1) for p in powers
        }
        axes.set_xticks([*ticks, BINS / 2], [*ticks.values(), "0"])
        top = int(min(max(np.ceil(axes.get_ylim()[1]), 1), np.log10(MOST_ULPS)))
        axes.set_yticks(range(-1, top + 1), [f"{10.0**p:,.8g}" for p in range(-1, top + 1)])
        axes.set(
            xlim=(0, BINS), xlabel="input, on a logarithmic scale", ylabel="largest error, ULP"
        )
        return _svg(axes, label)


def trend_chart(points: Sequence[Point], label: str) -> Chart:
    """Plot the cells that do not conform: a step for each run, on what it shares with the last."""
    releases = len({point.version for point in points}) == len(points)
    names = [point.version.partition(" ")[0] if releases else point.date for point in points]
    with mpl.rc_context(_STYLE):
        axes = _axes(height=2.4)
        for verdict, (line, colour) in _TRENDS.items():
            steps = [(n, point) for n, point in enumerate(points) if point.after]
            places = [x for n, _ in steps for x in (n - 1, n, np.nan)]
            counts = [y for _, p in steps for y in (p.before[verdict], p.after[verdict], np.nan)]
            name = WORDS[verdict].name
            axes.plot(places, counts, line, marker=".", color=colour, label=name, clip_on=False)
        shown = range(0, len(points), math.ceil(len(points) / _MOST_LABELS))
        axes.set_xticks(shown, [names[i] for i in shown], fontsize=8)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.set(ylabel="cells", ylim=(0, None))
        return _svg(axes, label)


def _axes(height: float) -> Axes:
    """Axes so narrow that a phone shows their text at nearly its size."""
    figure = Figure((5.2, height))
    figure.subplots_adjust(left=0.23, right=0.96, bottom=0.5 / height, top=0.96)
    return figure.add_subplot()


def _svg(axes: Axes, label: str) -> Chart:
    text = io.StringIO()
    about = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    axes.figure.figure.savefig(text, format="svg", transparent=True, metadata=about)
    body = text.getvalue().partition("<svg ")[2].replace(_INK, "currentColor")
    # Several pictures on one page would repeat the names of their groups.
    body = re.sub(r'<g id="[^"]*"', "<g", body)
    lines = [
        (str(each.get_label()), str(each.get_color()), _DASHES[str(each.get_linestyle())])
        for each in axes.lines
    ]
    return Chart(Markup(f'<svg role="img" aria-label="{escape(label)}" {body}'), lines)
