"""Charts as inline SVG. Colours come from the page's style, and no series differs by colour alone."""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence

from markupsafe import Markup

from certify.audit.constants import Row
from certify.instances.hints import NOISES
from certify.trials import Curve
from certify.views import words
from certify.views.mathml import letter

_MARKS = ("M-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0z", "M-3.3-3.3h6.6v6.6h-6.6z", "M0-4.6 4.4 3.6h-8.8z")
_MARKS_OF_SERIES = (*_MARKS, "M0-4.6 4.6 0 0 4.6-4.6 0z")
_NOTHING = Markup()


def _element(tag: str, content: object = _NOTHING, **attributes: object) -> Markup:
    """Every attribute and any content that is not already markup is escaped."""
    values = {name: f"{value:.1f}" if isinstance(value, float) else value for name, value in attributes.items()}
    listed = Markup().join(Markup(' {}="{}"').format(k.rstrip("_").replace("_", "-"), v) for k, v in values.items())
    return Markup("<{0}{1}>{2}</{0}>").format(tag, listed, content)


def _svg(width: float, height: float, label: str, parts: Iterable[Markup], role: str = "img") -> Markup:
    box = f"0 0 {width:.0f} {height:.0f}"
    return _element("svg", Markup().join(parts), viewBox=box, width=round(width), role=role, aria_label=label)


def _mark(series: int, x: float, y: float, title: str = "") -> Markup:
    shape, place = _MARKS_OF_SERIES[series % 4], f"translate({x:.1f} {y:.1f})"
    inside = _element("title", title) if title else _NOTHING
    return _element("path", inside, d=shape, transform=place, class_=f"mark s{series % 4}")


def key(series: int) -> Markup:
    return _element("svg", _mark(series, 6, 6), viewBox="0 0 12 12", class_="key", aria_hidden="true")


def _axis(values: Sequence[float], start: float, end: float) -> tuple[Callable[[float], float], list[float]]:
    """A logarithmic scale that holds the values, and at most six round ticks on it."""
    low, high = math.log10(min(values)) - 0.06, math.log10(max(values)) + 0.06
    powers = range(math.floor(low), math.ceil(high) + 1)
    ticks: list[float] = []
    for leading in ((1,), (1, 3), (1, 2, 5), range(1, 10)):
        if len(ticks) < 3:
            ticks = [k * 10.0**p for p in powers for k in leading if low <= math.log10(k) + p <= high]
    ticks = ticks[:: math.ceil(len(ticks) / 6)] if ticks else [min(values)]
    return lambda value: start + (end - start) * (math.log10(value) - low) / (high - low), ticks


def _tick(value: float) -> str:
    return f"{value:.3g}" if 1e-3 <= value < 1e3 else f"{value:.0f}" if 1 < value < 1e5 else f"{value:.0e}"


def _plottable(value: float) -> bool:
    return 1e-300 < value < 1e300


def constants(rows: Sequence[Row]) -> Markup:
    """One line for each bound, with its lower, proved and printed constants on a logarithmic scale."""
    series = {"lower": 2, "proved": 0, "printed": 1}
    points = [
        [(name, f) for name in series if (f := getattr(row, name)) and _plottable(float(f.decimal()))] for row in rows
    ]
    if not any(points):
        return _NOTHING
    width, pitch = 440, 36
    height = pitch * len(rows) + 24
    scale, ticks = _axis([float(figure.value) for row in points for _, figure in row], 12, width - 12)
    parts = []
    for tick in ticks:
        parts.append(_element("path", d=f"M{scale(tick):.1f} 0V{height - 20}", class_="grid"))
        parts.append(_element("text", _tick(tick), x=scale(tick), y=height - 6, text_anchor="middle"))
    for at, (row, figures) in enumerate(zip(rows, points, strict=True)):
        y, places = pitch * at + 25, [scale(float(figure.value)) for _, figure in figures]
        parts.append(_element("text", words.bound_name(row), x=4, y=y - 10, class_="name"))
        parts.append(_element("path", d=f"M0 {y}H{width}", class_="grid"))
        if places:
            parts.append(_element("path", d=f"M{min(places):.1f} {y}H{max(places):.1f}", class_="span"))
        for (name, figure), x in reversed(list(zip(figures, places, strict=True))):
            parts.append(_mark(series[name], x, y + 2 * (name == "lower"), f"{name}: {words.figure(figure)}"))
    parts.append(_element("text", "constant", x=width // 2, y=height + 10, text_anchor="middle", class_="name"))
    return _svg(width, height + 16, "The printed, proved and lower constant of each bound", parts)


def series_of(law: str) -> int:
    return NOISES.index(law) if law in NOISES else 0


def curve(curve: Curve) -> Markup:
    """The bound and the simulated error against one variable, on logarithmic axes. Zeros are left out."""
    most = 1 if curve.measure == "probability" else math.inf
    lines = {"bound": tuple(min(y, most) for y in curve.bound), **curve.simulated}
    points = {
        name: [(x, y) for x, y in zip(curve.x, ys, strict=True) if _plottable(x) and _plottable(y)]
        for name, ys in lines.items()
    }
    if not any(points[law] for law in curve.simulated):
        return _NOTHING
    drawn = [point for line in points.values() for point in line]
    width, height, left, bottom = 280, 190, 58, 156
    across, x_ticks = _axis([x for x, _ in drawn], left, width - 12)
    up, y_ticks = _axis([y for _, y in drawn], bottom, 6)
    centred = {"text_anchor": "middle", "class_": "name"}
    parts = [
        _element("text", letter(curve.variable), x=(left + width) // 2, y=height - 4, **centred),
        _element("text", f"{curve.measure} and bound", transform=f"translate(11 {bottom // 2}) rotate(-90)", **centred),
    ]
    for tick in x_ticks:
        parts.append(_element("path", d=f"M{across(tick):.1f} 6V{bottom}", class_="grid"))
        parts.append(_element("text", _tick(tick), x=across(tick), y=bottom + 14, text_anchor="middle"))
    for tick in y_ticks:
        parts.append(_element("path", d=f"M{left} {up(tick):.1f}H{width - 12}", class_="grid"))
        parts.append(_element("text", _tick(tick), x=left - 4, y=up(tick) + 4, text_anchor="end"))
    for name, line in points.items():
        path = " ".join(f"{across(x):.1f},{up(y):.1f}" for x, y in line)
        parts.append(_element("polyline", points=path, class_="bound" if name == "bound" else f"s{series_of(name)}"))
        parts += [_mark(series_of(name), across(x), up(y)) for x, y in line if name != "bound"]
    return _svg(width, height, f"The bound and the simulated {curve.measure} as {curve.variable} varies", parts)


def dependencies(
    cites: Mapping[str, Mapping[str, bool]], states: Mapping[str, str], titles: Mapping[str, str]
) -> Markup:
    """Results down the page, with an arc from each to those that use it. It is marked if it carries a repair.

    `cites[a][b]` says whether `a` rests on a repaired line of `b`; `states` has each result on this page.
    """
    names = list(dict.fromkeys([*(b for a in cites for b in cites[a] if b not in states), *states]))
    pitch, edge, width = 26, 230, 440
    level = {name: pitch * at + 14 for at, name in enumerate(names)}
    parts = []
    arcs = [(repaired, source, user) for user in cites for source, repaired in cites[user].items()]
    for repaired, source, user in sorted(arcs):
        start, end = level[source], level[user]
        bulge = edge + 20 + 250 * (abs(end - start) / (pitch * len(names))) ** 0.7
        path = f"M{edge} {start + 4}C{bulge:.0f} {start + 4} {bulge:.0f} {end - 4} {edge} {end - 4}l7-3m-7 3l7 3"
        title = _element("title", f"{titles[user]} rests on {'a repaired line of ' * repaired}{titles[source]}")
        ends = {"data_source": source, "data_user": user}
        parts.append(_element("path", title, d=path, class_="arc repaired" if repaired else "arc", **ends))
    for name in names:
        state, known_as = states.get(name, ""), titles[name]
        label = f"{textwrap.shorten(known_as, 31, placeholder='…')}{' ✗' * (state == 'broken')}"
        node = _element("title", known_as) + _element("rect", x=1, y=level[name] - 11, width=edge - 3, height=22, rx=4)
        node += _element("text", label, x=8, y=level[name] + 4, class_="name")
        link = {"href": f"#{name}"} if name in states else {}
        parts.append(_element("a", node, class_=f"node {state}", data_result=name, **link))
    return _svg(width, pitch * len(names) + 4, "Which results rest on which", parts, role="group")
