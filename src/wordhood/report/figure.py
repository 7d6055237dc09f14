"""A chart with its title and caption, drawn offline in one style."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import altair as alt
import vl_convert

from wordhood.core.result import Result
from wordhood.core.table import Table

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
GREY = "#8a8f98"
WIDTH = 520

_STYLE = {
    "font": "Liberation Sans, Helvetica, Arial, sans-serif",
    "background": "white",
    "view": {"stroke": None, "continuousWidth": WIDTH, "continuousHeight": 240},
    "range": {"category": COLOURS, "heatmap": {"scheme": "viridis"}},
    "mark": {"color": COLOURS[0]},
    "axis": {"labelFontSize": 12, "titleFontSize": 12, "gridColor": "#e8e8e8", "labelLimit": 260},
    "legend": {"labelFontSize": 12, "titleFontSize": 12, "labelLimit": 260},
    "header": {"labelFontSize": 12, "titleFontSize": 12},
}


@dataclass(frozen=True)
class Figure:
    name: str
    """Serves as a file name."""
    title: str
    caption: str
    """How to read the chart."""
    chart: Any

    def svg(self) -> str:
        return vl_convert.vegalite_to_svg(self._specification(), allowed_base_urls=[])

    def png(self) -> bytes:
        return vl_convert.vegalite_to_png(self._specification(), ppi=300, allowed_base_urls=[])

    def _specification(self) -> dict[str, Any]:
        return self.chart.to_dict(validate=False) | {"config": _STYLE}


def chart_of(rows: Table | Sequence[dict[str, Any]]) -> Any:
    """Start an Altair chart. Fields need their types spelled out, as in "score:Q"."""
    return alt.Chart({"values": [dict(row) for row in rows]})


def figures(result: Result) -> list[Figure]:
    return import_module(f"wordhood.report.charts.{result.kind}").figures(result)
