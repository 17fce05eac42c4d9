"""Roles are the only permissions and People manages staff, so the libraries' own admin pages are removed."""

from allauth.account.admin import EmailAddress
from django.contrib import admin
from django.contrib.auth.admin import Group  # type: ignore[attr-defined]

admin.site.unregister([EmailAddress, Group])
