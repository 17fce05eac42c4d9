from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Exists, F, OuterRef, Q

MOMENT = timedelta(seconds=5)


def mark_kept(apps: Apps, schema_editor: object) -> None:
    """The first release didn't note these, so they are read from the traces that they left."""
    projects = apps.get_model("projects", "Project").objects
    links = apps.get_model("projects", "Link").objects.filter(project=OuterRef("pk"))
    notes = apps.get_model("projects", "Note").objects.filter(project=OuterRef("pk"))
    revisions = apps.get_model("projects", "Revision").objects.filter(scenario__project=OuterRef("pk"))
    # Only erasing deletes the links that a project starts with.
    first_links = links.filter(created_at__lt=OuterRef("created_at") + MOMENT)
    projects.filter(~Exists(first_links)).update(erased_at=F("updated_at"))
    untouched = (
        Q(owner=None, quote_requested_at=None, valid_until=None, erased_at=None, archived=False)
        & Q(status="draft", search_text="")
        & ~Exists(notes)
        & ~Exists(revisions.exclude(author=None))
        # Taking over and handing back leaves nothing but a later time than the customer's last save.
        & Exists(revisions.filter(created_at__gt=OuterRef("updated_at") - MOMENT))
    )
    projects.exclude(untouched).update(kept=True)


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0003_changes"),
    ]

    operations = [
        migrations.CreateModel(
            name="DeletedProject",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.AddField(
            model_name="project",
            name="engine",
            field=models.CharField(
                blank=True, help_text="The engine that gave its drafts' totals.", max_length=16
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="erased_at",
            field=models.DateTimeField(help_text="When the customer's details were last erased.", null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="kept",
            field=models.BooleanField(
                default=False, help_text="Staff have touched it, or a quote was asked for."
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="spent_revision",
            field=models.PositiveIntegerField(
                default=0, help_text="Proposals up to this revision may have gone out before a restore."
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="automatic",
            field=models.BooleanField(default=False, help_text="No person wrote it: its event says why."),
        ),
        migrations.AddField(
            model_name="scenario",
            name="recomputed",
            field=models.PositiveIntegerField(
                help_text="The latest revision in which a newer engine gave it another total.", null=True
            ),
        ),
        migrations.RunPython(mark_kept, migrations.RunPython.noop),
    ]
