from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from sizing.documents.pdf.cover import PAPERS
from sizing.documents.proposal.contents import SECTIONS
from sizing.quote.currency import currency_choices
from sizing.quote.payments import ScheduleError, read_schedule
from upstation.accounts.logos import logo_png
from upstation.accounts.models import Company, Role, User

if TYPE_CHECKING:
    UserModelForm = forms.ModelForm[User]
    CompanyModelForm = forms.ModelForm[Company]
else:
    UserModelForm = CompanyModelForm = forms.ModelForm


class PersonForm(UserModelForm):
    class Meta:
        model = User
        fields = ["name", "email", "role"]
        help_texts = {"role": "Administrators also manage people and the company's details."}
        error_messages = {"email": {"unique": "Someone already has an account with this address."}}


class ColleagueForm(PersonForm):
    class Meta(PersonForm.Meta):
        fields = [*PersonForm.Meta.fields, "is_active"]
        labels = {"is_active": "Can sign in"}
        help_texts = {"is_active": "Clear this when someone leaves. Their projects and history stay."}


class OwnDetailsForm(PersonForm):
    """Nobody can demote or deactivate themselves, so an administrator always remains."""

    class Meta(PersonForm.Meta):
        fields = ["name", "email"]


class FirstAdministratorForm(OwnDetailsForm):
    password = forms.CharField(
        max_length=200,
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text="At least 10 characters.",
    )

    def save(self, commit: bool = True) -> User:
        self.instance.role = Role.ADMINISTRATOR
        self.instance.set_password(self.cleaned_data["password"])
        return super().save(commit)


class CompanyForm(CompanyModelForm):
    new_logo = forms.FileField(
        label="Logo",
        required=False,
        help_text="PNG, JPEG or WebP, up to 5 MB. It is printed on white.",
        widget=forms.FileInput(attrs={"accept": "image/png,image/jpeg,image/webp"}),
    )
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)
    meeting_url = Company._meta.get_field("meeting_url").formfield(assume_scheme="https")
    currency = forms.ChoiceField(
        choices=lambda: currency_choices().items(),
        required=False,
        help_text="Of proposals, each at a rate that its engineer states. Estimates are in US dollars.",
    )
    paper = forms.ChoiceField(choices=PAPERS.items(), required=False)
    sections = forms.MultipleChoiceField(
        choices=SECTIONS.items(), required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Company
        fields = ["name", "email", "phone", "address", "region", "meeting_url", "terms", "validity_days"]
        fields += ["currency", "paper", "payments", "warranty", "our_work", "their_work"]
        widgets = {"address": forms.Textarea(attrs={"rows": 3}), "terms": forms.Textarea(attrs={"rows": 7})}
        widgets |= {
            name: forms.Textarea(attrs={"rows": 4})
            for name in ("payments", "warranty", "our_work", "their_work")
        }

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.initial["sections"] = [each for each in SECTIONS if each not in self.instance.sections_left_out]

    def clean_currency(self) -> str:
        return str(self.cleaned_data["currency"] or self.instance.currency)

    def clean_paper(self) -> str:
        return str(self.cleaned_data["paper"] or self.instance.paper)

    def clean_payments(self) -> str:
        try:
            read_schedule(self.cleaned_data["payments"])
        except ScheduleError as error:
            raise forms.ValidationError(str(error)) from None
        return str(self.cleaned_data["payments"])

    def clean_new_logo(self) -> bytes:
        upload = self.cleaned_data["new_logo"]
        return logo_png(upload.read()) if upload else b""

    def save(self, commit: bool = True) -> Company:
        self.instance.sections_left_out = [
            each for each in SECTIONS if each not in self.cleaned_data["sections"]
        ]
        if self.cleaned_data["new_logo"] or self.cleaned_data["remove_logo"]:
            self.instance.logo = self.cleaned_data["new_logo"]
        return super().save(commit)
