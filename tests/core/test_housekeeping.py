import time
from datetime import timedelta

import pytest
from django.utils import timezone

from upstation.core.housekeeping import tidy_if_due
from upstation.core.models import RateWindow
from upstation.projects.models import Project
from upstation.projects.services.creating import create_project

pytestmark = pytest.mark.django_db


def test_one_worker_an_hour_clears_what_has_expired(monkeypatch, settings):
    create_project()
    RateWindow.objects.create(key="over", count=1, ends_s=time.time() - 1)
    RateWindow.objects.create(key="running", count=1, ends_s=time.time() + 600)
    later = timezone.now() + timedelta(days=settings.DRAFT_EXPIRY_DAYS + 2)
    monkeypatch.setattr(timezone, "now", lambda: later)

    assert [tidy_if_due(), tidy_if_due()] == [True, False]
    assert not Project.objects.exists()
    assert RateWindow.objects.filter(key__in=["over", "running"]).get().key == "running"
