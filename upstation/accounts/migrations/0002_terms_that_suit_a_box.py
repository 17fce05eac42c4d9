from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="company",
            name="terms",
            field=models.TextField(
                blank=True,
                default="Prices are in US dollars and are confirmed on order. Lead times run from the accepted order. Performance figures are predictions, not guarantees. The customer provides the space, power and cooling that the design needs.",
                help_text="An engineer can change them for one proposal.",
                max_length=5000,
                verbose_name="default terms",
            ),
        ),
    ]
