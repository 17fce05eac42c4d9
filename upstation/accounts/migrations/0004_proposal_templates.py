from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

import upstation.accounts.models

FIRST_SENTENCE = "Prices are in US dollars and are confirmed on order."


def promise_nothing_new(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A site in use has terms of its own, which a payment schedule or warranty of ours could contradict."""
    if not apps.get_model("accounts", "User").objects.exists():
        return
    company, _ = apps.get_model("accounts", "Company").objects.get_or_create(pk=1)
    company.payments = company.warranty = ""
    # Each document names its own currency now.
    company.terms = company.terms.replace(FIRST_SENTENCE, "Prices are confirmed on order.")
    company.save()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_closed_at"),
    ]

    operations = [
        migrations.AddField(
            model_name="company",
            name="currency",
            field=models.CharField(default="USD", max_length=3),
        ),
        migrations.AddField(
            model_name="company",
            name="our_work",
            field=models.TextField(
                blank=True,
                default="Supply the equipment on the bill of materials\nConfirm the delivery date on order",
                help_text="One task a line. The services on a bill are added.",
                max_length=5000,
                verbose_name="what we do",
            ),
        ),
        migrations.AddField(
            model_name="company",
            name="paper",
            field=models.CharField(default="letter", max_length=10),
        ),
        migrations.AddField(
            model_name="company",
            name="payments",
            field=models.TextField(
                blank=True,
                default="50% on order\n40% on delivery\n10% on acceptance",
                help_text="One payment a line, such as “30% on order”.",
                max_length=5000,
                verbose_name="payment schedule",
            ),
        ),
        migrations.AddField(
            model_name="company",
            name="sections_left_out",
            field=models.JSONField(default=upstation.accounts.models.usually_left_out),
        ),
        migrations.AddField(
            model_name="company",
            name="their_work",
            field=models.TextField(
                blank=True,
                default="Have the space, power, cooling and network ready before delivery\nInstall any software that is not on the bill, and run the system\nTest the equipment on delivery, and sign it off",
                help_text="One task a line.",
                max_length=5000,
                verbose_name="what the customer does",
            ),
        ),
        migrations.AddField(
            model_name="company",
            name="warranty",
            field=models.TextField(
                blank=True,
                default="Each part carries its maker’s standard warranty, which passes to the customer on delivery.",
                help_text="Left empty, a proposal has no such section.",
                max_length=5000,
                verbose_name="warranty",
            ),
        ),
        migrations.AlterField(
            model_name="company",
            name="terms",
            field=models.TextField(
                blank=True,
                default="Prices are confirmed on order. Lead times run from the accepted order. Performance figures are predictions, not guarantees. The customer provides the space, power and cooling that the design needs.",
                help_text="An engineer can change them for one proposal.",
                max_length=5000,
                verbose_name="default terms",
            ),
        ),
        migrations.RunPython(promise_nothing_new, migrations.RunPython.noop),
    ]
