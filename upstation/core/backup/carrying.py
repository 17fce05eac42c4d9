"""What a restore must not undo. An app that has such things keeps them in a `Carrier`, in its `restoring`."""

from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from typing import Protocol

from django.apps import apps
from django.utils.module_loading import module_has_submodule


@dataclass(frozen=True)
class Restored:
    taken_at: datetime
    # The database that was replaced was this site's too, so an id means the same in both.
    same_site: bool
    # It was the one that the backup was taken from, so it knew of all that has happened since.
    knows_what_followed: bool

    @property
    def when(self) -> str:
        return f"{self.taken_at:%B %-d, %Y, %H:%M} UTC"


class Carrier(Protocol):
    """Made, with the backup's date, while the old database is there. `apply` runs once that is replaced."""

    def apply(self, restored: Restored) -> list[str]:
        """Gives sentences for the operator."""


def carriers(taken_at: datetime) -> list[Carrier]:
    having = [app for app in apps.get_app_configs() if module_has_submodule(app.module, "restoring")]
    return [import_module(f"{app.name}.restoring").Carrier(taken_at) for app in having]
