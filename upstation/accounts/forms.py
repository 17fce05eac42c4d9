from typing import TYPE_CHECKING

from django import forms
from django.contrib.auth.password_validation import validate_password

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

    class Meta:
        model = Company
        fields = ["name", "email", "phone", "address", "region", "meeting_url", "terms", "validity_days"]
        widgets = {"address": forms.Textarea(attrs={"rows": 3}), "terms": forms.Textarea(attrs={"rows": 7})}

    def clean_new_logo(self) -> bytes:
        upload = self.cleaned_data["new_logo"]
        return logo_png(upload.read()) if upload else b""

    def save(self, commit: bool = True) -> Company:
        if self.cleaned_data["new_logo"] or self.cleaned_data["remove_logo"]:
            self.instance.logo = self.cleaned_data["new_logo"]
        return super().save(commit)
