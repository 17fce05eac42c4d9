from sizing.engine.catalog.snapshot import Catalog

PLANNING_PRICES = "These prices are planning estimates, not an offer."
ESTIMATE_MARK = "A figure marked “est.” is our estimate, not a vendor's."


def price_terms(catalog: Catalog, region: str) -> str:
    """What has to be said wherever a price is shown."""
    day = catalog.price_date
    terms = f"Prices are in US dollars, last updated {day.day} {day:%B %Y}, and confirmed on order."
    terms += f" Region: {region}."
    return f"{PLANNING_PRICES} {terms}" if catalog.planning_prices else terms
