"""The sections that an engineer may leave out. Page one, blockers, the price, the bill and the terms stay."""

SECTIONS = {
    "requirements": "Requirements, met or not",
    "compute": "Compute",
    "networks": "Networks",
    "storage": "Storage",
    "racks": "Racks and power",
    "growth": "Growth",
    "alternatives": "Alternatives",
    "savings": "Ways to spend less",
    "ownership": "Own or rent",
    "schedule": "Schedule",
    "scope": "Who does what",
    "software": "Software and acceptance",
    "findings": "Caveats",
    "assumptions": "Answers and assumptions",
    "payments": "Payment schedule",
    "warranty": "Warranty",
    "signatures": "Signatures",
    "facilities": "Facilities sheet",
    "working": "The working, as an appendix",
}
# These argue with the offer, or are long. A company or an engineer asks for them.
_ON_REQUEST = {"alternatives", "savings", "ownership", "working"}
USUAL_SECTIONS = tuple(key for key in SECTIONS if key not in _ON_REQUEST)
