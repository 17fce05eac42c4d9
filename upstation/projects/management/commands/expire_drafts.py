from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from sizing.engine.common.words import count
from upstation.projects.services.expiry import expire_drafts


class Command(BaseCommand):
    help = "Delete anonymous drafts that nobody has opened for UPSTATION_DRAFT_DAYS days."

    def handle(self, *args: Any, **options: Any) -> None:
        deleted = count(expire_drafts(), "draft")
        self.stdout.write(f"Deleted {deleted} left unopened for {count(settings.DRAFT_EXPIRY_DAYS, 'day')}.")
