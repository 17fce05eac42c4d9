from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.utils import timezone

from sizing.documents.proposal.contents import SECTIONS, USUAL_SECTIONS

DEFAULT_TERMS = (
    "Prices are confirmed on order. Lead times run from the accepted order. "
    "Performance figures are predictions, not guarantees. "
    "The customer provides the space, power and cooling that the design needs."
)
DEFAULT_PAYMENTS = "50% on order\n40% on delivery\n10% on acceptance"
DEFAULT_WARRANTY = (
    "Each part carries its maker’s standard warranty, which passes to the customer on delivery."
)
DEFAULT_OUR_WORK = "Supply the equipment on the bill of materials\nConfirm the delivery date on order"
DEFAULT_THEIR_WORK = (
    "Have the space, power, cooling and network ready before delivery\n"
    "Install any software that is not on the bill, and run the system\n"
    "Test the equipment on delivery, and sign it off"
)
MAX_TEMPLATE_CHARS = 5000


def usually_left_out() -> list[str]:
    return [section for section in SECTIONS if section not in USUAL_SECTIONS]


def _template(label: str, default: str, help_text: str) -> "models.TextField[str, str]":
    return models.TextField(
        label, max_length=MAX_TEMPLATE_CHARS, blank=True, default=default, help_text=help_text
    )


class Role(models.TextChoices):
    ENGINEER = "engineer", "Sales engineer"
    ADMINISTRATOR = "administrator", "Administrator"


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.lower(), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, role=Role.ADMINISTRATOR, **fields)


class User(AbstractBaseUser):
    """A member of staff. Customers have no account."""

    email = models.EmailField("e-mail address", unique=True)
    name = models.CharField(max_length=100, blank=True, help_text="Shown to customers and on proposals.")
    role = models.CharField(max_length=20, choices=Role, default=Role.ENGINEER)
    is_active = models.BooleanField("active", default=True)
    closed_at = models.DateTimeField(null=True, editable=False, help_text="When it was last deactivated.")

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"
    EMAIL_FIELD = "email"

    class Meta:
        ordering = ["email"]

    def __str__(self) -> str:
        return self.name or self.email

    def save(self, **options: Any) -> None:
        if not self.is_active:
            self.closed_at = timezone.now()
        super().save(**options)

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        """Deactivating ends every session for good: reactivating doesn't revive one."""
        usual: str = super()._get_session_auth_hash(secret)  # type: ignore[misc]
        return f"{usual}:{self.closed_at.timestamp()}" if self.closed_at else usual

    def clean(self) -> None:
        self.email = self.email.lower()

    @property
    def is_invited(self) -> bool:
        return self.is_active and not self.has_usable_password()

    @property
    def is_administrator(self) -> bool:
        return self.is_active and self.role == Role.ADMINISTRATOR


class Company(models.Model):
    """The seller, as pages and proposals name it. There is one row at most."""

    name = models.CharField("company name", max_length=100, default="UpStation")
    logo = models.BinaryField(default=b"", help_text="A PNG image, or empty.")
    email = models.EmailField("contact e-mail", blank=True)
    phone = models.CharField("contact phone", max_length=40, blank=True)
    address = models.TextField(max_length=300, blank=True)
    region = models.CharField(
        max_length=100, default="United States", help_text="Where the catalog's prices apply."
    )
    meeting_url = models.URLField(
        "meeting link",
        blank=True,
        validators=[URLValidator(schemes=["http", "https"])],
        help_text="Where customers book a call.",
    )
    terms = models.TextField(
        "default terms",
        max_length=5000,
        blank=True,
        default=DEFAULT_TERMS,
        help_text="An engineer can change them for one proposal.",
    )
    validity_days = models.PositiveSmallIntegerField(
        "days a proposal is valid", default=30, validators=[MinValueValidator(1), MaxValueValidator(365)]
    )
    currency = models.CharField(max_length=3, default="USD")
    paper = models.CharField(max_length=10, default="letter")
    sections_left_out = models.JSONField(default=usually_left_out)
    payments = _template("payment schedule", DEFAULT_PAYMENTS, "One payment a line, such as “30% on order”.")
    warranty = _template("warranty", DEFAULT_WARRANTY, "Left empty, a proposal has no such section.")
    our_work = _template("what we do", DEFAULT_OUR_WORK, "One task a line. The services on a bill are added.")
    their_work = _template("what the customer does", DEFAULT_THEIR_WORK, "One task a line.")

    class Meta:
        verbose_name_plural = "company"
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_company")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Company":
        """The saved settings, or the defaults. The logo is read only when it is asked for."""
        return next(iter(cls.objects.defer("logo")), None) or cls(pk=1)

    @classmethod
    def current_region(cls) -> str:
        """Every edit asks for it, and reading one column takes a fraction of the time."""
        saved = list(cls.objects.values_list("region", flat=True))
        return saved[0] if saved else cls().region

    @property
    def logo_png(self) -> bytes:
        return bytes(self.logo)
