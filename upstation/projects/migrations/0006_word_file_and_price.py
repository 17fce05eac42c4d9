from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0005_sending_and_accepting"),
    ]

    operations = [
        migrations.AddField(
            model_name="proposal",
            name="docx",
            field=models.BinaryField(default=b"", help_text="The Word file. The first release made none."),
        ),
        migrations.AddField(
            model_name="proposal",
            name="price",
            field=models.CharField(
                blank=True,
                help_text="In its own currency, or empty if in the first release's dollars.",
                max_length=80,
            ),
        ),
    ]
