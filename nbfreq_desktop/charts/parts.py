"""The parts of a figure that the user can hide or recolour, each being the marks of one kind."""

from dataclasses import dataclass

from nbfreq_desktop.charts import model
from nbfreq_desktop.charts.model import Figure, Layer
from nbfreq_desktop.charts.palette import LIGHT, Ink

#: The part that is a figure's caption.
FOOTNOTE = "footnote"
#: The part of the labels that stand on a curve, which are not printed unless the user asks.
CURVE_LABELS = "labels on the curve"
_NOUNS: dict[type, str] = {
    model.Line: "Lines",
    model.Area: "Shading",
    model.Polygon: "Shading",
    model.Points: "Dots",
    model.Bars: "Bars",
    model.Rug: "Rug ticks",
    model.VerticalLine: "Vertical lines",
    model.Span: "Shaded ranges",
    model.Note: "Labels",
    model.Heat: "Picture",
}
_BY_ROLE = {"mode": "of peaks", "outlier": "of outliers", "zeta": "of ζ", "muted": "in grey"}


@dataclass(frozen=True)
class Part:
    """One entry in the list of a figure's layers. `ink` is None if it has several colours."""

    key: str
    name: str
    ink: Ink | None


def part_of(layer: Layer) -> str:
    """The key of a layer's part. It follows from the layer's look, since names hold results."""
    if layer.part:
        return layer.part
    if isinstance(layer, model.Note) and layer.ink == "mode":
        return CURVE_LABELS
    kind = type(layer).__name__
    if layer.ink not in LIGHT.roles:  # a group's colour, and so a group's name if any
        return f"{kind} {layer.name}".strip()
    style = getattr(layer, "dash", "") or getattr(layer, "symbol", "")
    return f"{kind} {layer.ink} {style}".strip()


def _name_of(key: str, layers: list[Layer]) -> str:
    first = layers[0]
    if first.part or key == CURVE_LABELS:
        return key.capitalize()
    if any(getattr(layer, "states_zeta", False) for layer in layers):
        return "Curve"
    named = next((layer.name for layer in layers if layer.name), "")
    return named or f"{_NOUNS[type(first)]} {_BY_ROLE.get(str(first.ink), '')}".strip()


def parts_of(figure: Figure, prints_labels: bool) -> list[Part]:
    """The parts that a figure has, from back to front."""
    by_key: dict[str, list[Layer]] = {}
    for layer in (layer for chart in figure.panels for layer in chart.layers):
        if layer.ink != "paper":
            by_key.setdefault(part_of(layer), []).append(layer)
    parts = []
    for key, layers in by_key.items():
        has_one_colour = len({each.ink for each in layers}) == 1
        ink = layers[0].ink if has_one_colour and not isinstance(layers[0], model.Heat) else None
        is_unprinted = key == CURVE_LABELS and not prints_labels
        parts.append(
            Part(key, "Labels, on screen only" if is_unprinted else _name_of(key, layers), ink)
        )
    return [*parts, Part(FOOTNOTE, "Footnote", None)] if figure.caption else parts
