"""An older database has the log table of django.contrib.admin, to which nothing ever wrote."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]

    operations = [
        migrations.RunSQL(
            ["DROP TABLE IF EXISTS django_admin_log", "DELETE FROM django_migrations WHERE app = 'admin'"],
            migrations.RunSQL.noop,
        )
    ]
