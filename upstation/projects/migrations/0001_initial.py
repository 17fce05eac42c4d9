import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import upstation.projects.models.link


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("gpus", models.PositiveIntegerField(null=True)),
                ("total_cents", models.BigIntegerField(null=True)),
                ("name", models.CharField(blank=True, max_length=120, verbose_name="project name")),
                ("customer", models.CharField(blank=True, max_length=120, verbose_name="company")),
                ("contact_name", models.CharField(blank=True, max_length=120)),
                (
                    "contact_email",
                    models.EmailField(blank=True, max_length=254, verbose_name="contact e-mail"),
                ),
                ("contact_phone", models.CharField(blank=True, max_length=40)),
                ("message", models.TextField(blank=True, max_length=2000)),
                ("search_text", models.TextField(blank=True, editable=False)),
                (
                    "status",
                    models.CharField(
                        choices=[("draft", "Draft"), ("issued", "Issued"), ("won", "Won"), ("lost", "Lost")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("valid_until", models.DateField(help_text="Of the latest proposal.", null=True)),
                ("archived", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "opened_on",
                    models.DateField(
                        default=django.utils.timezone.localdate,
                        help_text="The last day that a link was used.",
                    ),
                ),
                ("quote_requested_at", models.DateTimeField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(max_length=4000, verbose_name="note")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scenario",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("format", models.PositiveSmallIntegerField(default=1)),
                ("answers", models.JSONField(default=dict)),
                ("commercials", models.JSONField(default=dict)),
                ("name", models.CharField(max_length=60, verbose_name="scenario name")),
                (
                    "version",
                    models.PositiveIntegerField(default=1, help_text="The number of its latest revision."),
                ),
                (
                    "catalog_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.catalogversion",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scenarios",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="project",
            name="main",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="projects.scenario",
            ),
        ),
        migrations.CreateModel(
            name="KeptPdf",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("fingerprint", models.CharField(max_length=64)),
                ("content", models.BinaryField()),
                (
                    "warning",
                    models.TextField(blank=True, help_text="Names any characters that no font could print."),
                ),
                ("rendered_at", models.DateTimeField(auto_now=True)),
                (
                    "scenario",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="kept_pdfs",
                        to="projects.scenario",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("edit", "Edit link"), ("view", "Read-only link")], max_length=4
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=upstation.projects.models.link.new_token, max_length=32, unique=True
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("revoked_at", None)),
                        fields=("project", "kind"),
                        name="one_live_link_a_kind",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("gpus", models.PositiveIntegerField(null=True)),
                ("total_cents", models.BigIntegerField(null=True)),
                ("format", models.PositiveSmallIntegerField(default=1)),
                ("answers", models.JSONField(default=dict)),
                ("commercials", models.JSONField(default=dict)),
                ("number", models.CharField(max_length=24)),
                ("revision", models.PositiveIntegerField()),
                (
                    "content",
                    models.JSONField(help_text="The design, the prices and the words, as the PDF has them."),
                ),
                ("pdf", models.BinaryField()),
                (
                    "blocker_reason",
                    models.TextField(blank=True, help_text="Why it went out in spite of a blocker."),
                ),
                (
                    "fingerprint",
                    models.CharField(help_text="Of what it was made from, to spot a repeat.", max_length=64),
                ),
                ("issued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("valid_until", models.DateField()),
                (
                    "catalog_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.catalogversion",
                    ),
                ),
                (
                    "issued_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="proposals",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-revision"],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "revision"), name="one_proposal_a_revision")
                ],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("gpus", models.PositiveIntegerField(null=True)),
                ("total_cents", models.BigIntegerField(null=True)),
                ("format", models.PositiveSmallIntegerField(default=1)),
                ("answers", models.JSONField(default=dict)),
                ("commercials", models.JSONField(default=dict)),
                ("number", models.PositiveIntegerField()),
                (
                    "changed",
                    models.JSONField(
                        default=list, help_text="The keys that differ from the revision before."
                    ),
                ),
                (
                    "event",
                    models.CharField(
                        blank=True, help_text="What it was, if not a plain edit.", max_length=120
                    ),
                ),
                ("tab", models.CharField(blank=True, help_text="The open page that sent it.", max_length=32)),
                (
                    "turn",
                    models.PositiveIntegerField(default=0, help_text="Its place among that page's saves."),
                ),
                ("nodes", models.PositiveIntegerField(null=True)),
                ("racks", models.PositiveIntegerField(null=True)),
                ("kw", models.FloatField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        help_text="Null: the customer.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "catalog_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.catalogversion",
                    ),
                ),
                (
                    "scenario",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="projects.scenario",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("scenario", "number"), name="one_revision_a_number")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="project",
            index=models.Index(fields=["archived", "-updated_at"], name="project_recent"),
        ),
        migrations.AddIndex(
            model_name="project",
            index=models.Index(
                fields=["owner", "archived", "-updated_at", "total_cents"], name="project_by_owner"
            ),
        ),
        migrations.AddIndex(
            model_name="project",
            index=models.Index(fields=["status", "archived", "-updated_at"], name="project_by_status"),
        ),
        migrations.AddIndex(
            model_name="project",
            index=models.Index(
                fields=["archived", "status", "owner", "valid_until", "total_cents"], name="project_totals"
            ),
        ),
        migrations.AddIndex(
            model_name="project",
            index=models.Index(fields=["owner", "archived", "quote_requested_at"], name="project_inbox"),
        ),
        migrations.AddConstraint(
            model_name="keptpdf",
            constraint=models.UniqueConstraint(fields=("scenario", "kind"), name="one_kept_pdf_a_kind"),
        ),
    ]
