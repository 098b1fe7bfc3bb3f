"""Shapes that the chapters on slopes share."""

from catlab.lesson.charts import Mark, Tone, mark


def tangent(x: float, y: float, slope: float, reach: float, label: str = "") -> Mark:
    ends = [y - slope * reach, y + slope * reach]
    return mark("dashed", [x - reach, x + reach], ends, "slope", label)


def bar(x: float, height: float, tone: Tone) -> list[Mark]:
    """A bar that stands on zero, or hangs from it."""
    corners = [x - 0.3, x - 0.3, x + 0.3, x + 0.3], [0, height, height, 0]
    return [mark("region", *corners, tone), mark("line", *corners, tone)]
