"""The catalog in the admin. Django's own views would write rows without a version, so ours replace them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from django.contrib import admin
from django.http import HttpResponse
from django.urls import URLPattern, path

from upstation.accounts.access import administrator_required
from upstation.catalog.models import AiModel, Part, Planning
from upstation.catalog.views import entries

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Part | AiModel | Planning]
else:
    ModelAdmin = admin.ModelAdmin

ROUTES = {"changelist": "", "add": "add/", "change": "<int:pk>/change/"}


class VersionedAdmin(ModelAdmin):
    """Has no way to delete: entries are retired."""

    pages: dict[str, Callable[..., HttpResponse]]

    def get_urls(self) -> list[URLPattern]:
        return [
            path(
                ROUTES[action], administrator_required(view), name=f"catalog_{self.opts.model_name}_{action}"
            )
            for action, view in self.pages.items()
        ]


@admin.register(Part)
class PartAdmin(VersionedAdmin):
    pages = {"changelist": entries.parts, "add": entries.add_part, "change": entries.change_part}


@admin.register(AiModel)
class AiModelAdmin(VersionedAdmin):
    pages = {"changelist": entries.ai_models, "add": entries.add_ai_model, "change": entries.change_ai_model}


@admin.register(Planning)
class PlanningAdmin(VersionedAdmin):
    pages = {"changelist": entries.conventions}
