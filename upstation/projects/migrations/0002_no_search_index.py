"""The first release kept a trigram index of `search_text`, outside its migrations. A plain scan is enough."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

DROP = {
    "sqlite": (
        "DROP TRIGGER IF EXISTS project_search_insert",
        "DROP TRIGGER IF EXISTS project_search_update",
        "DROP TRIGGER IF EXISTS project_search_delete",
        "DROP TABLE IF EXISTS project_search",
    ),
    # The pg_trgm extension stays, since something else may use it.
    "postgresql": ("DROP INDEX IF EXISTS project_search",),
}


def drop_index(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in DROP[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("projects", "0001_initial")]
    operations = [migrations.RunPython(drop_index, migrations.RunPython.noop)]
