from django.apps.registry import Apps
from django.db import migrations, models
from django.utils import timezone


def date_closed_accounts(apps: Apps, schema_editor: object) -> None:
    apps.get_model("accounts", "User").objects.filter(is_active=False).update(closed_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_terms_that_suit_a_box"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="closed_at",
            field=models.DateTimeField(editable=False, help_text="When it was last deactivated.", null=True),
        ),
        migrations.RunPython(date_closed_accounts, migrations.RunPython.noop),
    ]
