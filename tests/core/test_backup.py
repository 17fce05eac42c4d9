import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from upstation.accounts.models import Company, User
from upstation.catalog.versions import load_starter
from upstation.core.backup import archive, write

pytestmark = pytest.mark.django_db(transaction=True)
EVERY_BYTE = bytes(range(256))


def everything():
    return {
        label: list(model._base_manager.order_by("pk").values())
        for label, model in archive.stored_models(apps).items()
        if label not in {*archive.LEFT_OUT, "core.fork"}
    }


@pytest.fixture
def backup(tmp_path, engineer):
    load_starter()
    Company.objects.create(pk=1, name='Zürich "東京"\n', logo=EVERY_BYTE)
    call_command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as source:
        members = {member: source.read(member) for member in source.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as target:
        for member, content in members.items():
            target.writestr(member, content)


def test_every_row_comes_back_as_it_was_and_new_rows_follow_on(backup, engineer):
    before = everything()
    call_command("flush", interactive=False)
    call_command("restore", backup)
    assert everything() == before
    assert Company.current().logo_png == EVERY_BYTE
    assert User.objects.create_user("next@example.com").pk > engineer.pk


def test_data_is_overwritten_only_when_asked(backup, colleague):
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", backup)
    assert User.objects.count() == 2
    call_command("restore", backup, "--replace")
    assert User.objects.get().email == "engineer@example.com"


def test_a_write_during_a_backup_goes_through_and_is_left_out_whole(backup, monkeypatch):
    write_table = write._write_table

    def add_user(label):
        User.objects.create_user(f"{label}@example.com")
        connection.close()

    def write_while_in_use(target, label, model):
        with ThreadPoolExecutor(1) as other_worker:
            other_worker.submit(add_user, label).result()
        return write_table(target, label, model)

    monkeypatch.setattr(write, "_write_table", write_while_in_use)
    assert write.write_backup(backup).tables["accounts.user"].rows == 1
    assert User.objects.count() > 1


def test_a_backup_from_an_earlier_schema_is_loaded_and_then_migrated(tmp_path, engineer):
    call_command("migrate", "account", "0001", verbosity=0)
    call_command("backup", tmp_path / "old.zip")
    call_command("migrate", verbosity=0)
    User.objects.update(name="Changed since")
    call_command("restore", tmp_path / "old.zip", "--replace")
    executor = MigrationExecutor(connection)
    assert executor.migration_plan(executor.loader.graph.leaf_nodes()) == []
    assert User.objects.get().name == engineer.name


def from_the_future(manifest):
    return json.dumps(json.loads(manifest) | {"migrations": [["catalog", "9999_later"]]})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: path.unlink(), "can't be read"),
        (lambda path: rewrite(path, "catalog.part.jsonl", lambda rows: rows[:-20]), "damaged"),
        (lambda path: rewrite(path, "catalog.part.jsonl", lambda rows: b""), "incomplete"),
        (lambda path: rewrite(path, "manifest.json", from_the_future), "later release"),
    ],
)
def test_a_bad_backup_changes_nothing(backup, colleague, spoil, message):
    before = everything()
    spoil(backup)
    with pytest.raises(CommandError, match=message):
        call_command("restore", backup, "--replace")
    assert everything() == before


def test_a_backup_is_private_and_overwrites_only_a_backup(backup, tmp_path):
    assert backup.stat().st_mode & 0o077 == 0
    (tmp_path / "notes.txt").write_text("keep me")
    with pytest.raises(CommandError, match="isn't a backup"):
        call_command("backup", tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "keep me"


def test_an_upgrade_drops_the_admin_log_that_older_databases_have():
    call_command("migrate", "catalog", "0001", verbosity=0)
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE django_admin_log (user_id bigint REFERENCES accounts_user (id))")
    call_command("migrate", verbosity=0)
    assert "django_admin_log" not in connection.introspection.table_names()
