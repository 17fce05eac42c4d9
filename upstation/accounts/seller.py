from sizing.documents.pdf import Seller
from upstation.accounts.models import Company


def current_seller() -> Seller:
    """The company as a PDF presents it."""
    company = Company.current()
    return Seller(
        name=company.name,
        email=company.email,
        phone=company.phone,
        address=company.address,
        region=company.region,
        logo_png=company.logo_png,
        terms=company.terms,
    )
