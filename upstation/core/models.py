from django.db import models
from django.utils import timezone


class RateWindow(models.Model):
    """How often one client has done one thing. In the database, so that every worker sees the same count."""

    key = models.CharField(primary_key=True, max_length=80)
    count = models.PositiveIntegerField()
    ends_s = models.BigIntegerField(db_index=True, help_text="Unix time")

    def __str__(self) -> str:
        return self.key


class CacheEntry(models.Model):
    """The table behind Django's database cache, where sign-in attempts are counted."""

    cache_key = models.CharField(primary_key=True, max_length=255)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.cache_key


class SharedSecret(models.Model):
    """The signing key of instances that share a PostgreSQL database and were given no key."""

    key = models.CharField(max_length=200)

    def __str__(self) -> str:
        return "signing key"


class Operation(models.Model):
    """A form that was sent lately, or an open page's latest save, with its reply: see `operations`."""

    id = models.CharField(primary_key=True, max_length=64)
    page = models.CharField(max_length=64, db_index=True, help_text="The drawn page that sent a form.")
    turn = models.PositiveIntegerField(default=0, help_text="A save's place among its page's saves.")
    reply = models.JSONField(null=True, help_text="Null while its view runs.")
    started_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id


class Lease(models.Model):
    """A job that one worker at a time may do. If that worker dies, its turn runs out."""

    job = models.CharField(primary_key=True, max_length=20)
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.job


class Fork(models.Model):
    """A restore into a database that didn't know what had happened since the backup.

    Two databases of one site share their history for as long as they have the same forks.
    """

    at = models.DateTimeField(primary_key=True, default=timezone.now)

    def __str__(self) -> str:
        return f"Restored at {self.at}"
