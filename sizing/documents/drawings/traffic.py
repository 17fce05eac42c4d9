"""A request log's load over time."""

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.axes import linear_axis
from sizing.documents.drawings.chart import Chart
from sizing.readers.traffic.summary import Traffic, span_in_words


def load_over_time(traffic: Traffic) -> SafeString:
    span, unit = span_in_words(traffic.span_s)
    rates = traffic.chart_per_s
    points = [(span * place / (len(rates) - 1), rate) for place, rate in enumerate(rates)]
    across = linear_axis(f"{unit.capitalize()}s from the first request", [round(span, 2) or span])

    def draw(width: int) -> str:
        chart = Chart(across, linear_axis("Requests a second", [traffic.peak_per_s]), width)
        chart.level(traffic.mean_per_s, "Mean", palette.INK)
        chart.line(points, label="Busiest minute at that time")
        chart.point(max(points, key=lambda point: point[1]), "The peak that is sized for", palette.RED)
        return chart.render("Load over time", traffic.headline)

    return svg.responsive(draw)
