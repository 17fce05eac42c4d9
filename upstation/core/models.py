from django.db import models


class RateWindow(models.Model):
    """How often one client has done one thing. In the database, so that every worker sees the same count."""

    key = models.CharField(primary_key=True, max_length=80)
    count = models.PositiveIntegerField()
    ends_s = models.BigIntegerField(db_index=True, help_text="Unix time")

    def __str__(self) -> str:
        return self.key
