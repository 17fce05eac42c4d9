"""The one-time link that creates the first administrator."""

from datetime import timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.db import connection, transaction
from django.urls import reverse

from upstation.accounts.forms import FirstAdministratorForm
from upstation.accounts.models import Role, User

LINK_LIFETIME = timedelta(hours=24)
SALT = "first administrator"


def needs_administrator() -> bool:
    return not User.objects.filter(role=Role.ADMINISTRATOR, is_active=True).exists()


def setup_path() -> str:
    # Dots, because terminals end a link at a colon.
    return reverse("accounts:setup", args=[TimestampSigner(salt=SALT, sep=".").sign("first")])


def opens_setup(token: str) -> bool:
    try:
        TimestampSigner(salt=SALT, sep=".").unsign(token, max_age=LINK_LIFETIME)
    except BadSignature:
        return False
    return needs_administrator()


@transaction.atomic
def create_administrator(form: FirstAdministratorForm) -> User | None:
    """Gives None if a request that came at the same moment has used the link."""
    # On SQLite, the transaction already keeps other writers out.
    if connection.vendor == "postgresql":
        connection.cursor().execute("LOCK TABLE accounts_user IN SHARE ROW EXCLUSIVE MODE")
    return form.save() if needs_administrator() else None
