"""The drawings' colours. They repeat the site's tokens, because page CSS doesn't reach SVG in the PDF."""

from sizing.engine.design.inventory import DeviceRole

INK = "#0f1f2e"
TEXT = "#243442"
MUTED = "#566573"
RULE = "#7d8a96"
GRID = "#dfe4e8"
SUNKEN = "#eff2f4"
WHITE = "#ffffff"

GREEN = "#0a6b5e"
GREEN_SOFT = "#e6f4f1"
BLUE = "#1d5a96"
AMBER = "#a86400"
VIOLET = "#6b4fa3"
TEAL = "#2b9c8a"
RED = "#b0261c"

# Each has 3:1 contrast with white. Red is kept for limits.
SERIES = (GREEN, AMBER, BLUE, TEAL, VIOLET, RULE)

LIGHTER = {GREEN: TEAL, AMBER: "#c9831a", VIOLET: "#967fc4", BLUE: "#5590cc", INK: "#45586b", MUTED: RULE}
DEVICES: dict[DeviceRole, str] = {
    "gpu_node": GREEN,
    "storage": AMBER,
    "management": VIOLET,
    "leaf": BLUE,
    "spine": INK,
    "super_spine": INK,
    "oob": MUTED,
    "equipment": VIOLET,
    "cdu": VIOLET,
    "link_tray": BLUE,
    "power_shelf": AMBER,
}
