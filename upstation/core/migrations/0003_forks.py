import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0002_operations"),
    ]

    operations = [
        migrations.CreateModel(
            name="Fork",
            fields=[
                (
                    "at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, primary_key=True, serialize=False
                    ),
                ),
            ],
        ),
    ]
