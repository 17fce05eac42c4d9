import zipfile

import pytest

ABOUT_THE_COPY = {"manifest.json", "core.fork.jsonl"}


def tables(path):
    with zipfile.ZipFile(path) as backup:
        return {name: backup.read(name) for name in backup.namelist() if name not in ABOUT_THE_COPY}


def test_a_backup_restores_into_an_empty_folder_unchanged(upstation, tmp_path):
    upstation("createsuperuser", "--noinput", "--email", "administrator@example.com")
    assert upstation("backup", "first.zip").returncode == 0

    elsewhere = {"UPSTATION_DATA_DIR": str(tmp_path / "empty")}
    assert "Restored" in upstation("restore", "first.zip", **elsewhere).stdout
    upstation("backup", "second.zip", **elsewhere)

    first = tables(tmp_path / "first.zip")
    assert b"administrator@example.com" in first["accounts.user.jsonl"]
    assert b"h200" in first["catalog.part.jsonl"]
    assert tables(tmp_path / "second.zip") == first


def test_a_folder_with_no_database_is_not_backed_up_as_if_it_had_one(upstation, tmp_path):
    assert "There is no database" in upstation("backup", "empty.zip").stderr
    assert not (tmp_path / "empty.zip").exists()


@pytest.mark.parametrize("kept_bytes", [0, 8192], ids=["no header", "bad pages"])
def test_a_damaged_database_is_moved_aside_only_for_a_good_backup(kept_bytes, upstation, tmp_path):
    upstation("createsuperuser", "--noinput", "--email", "administrator@example.com")
    upstation("backup", "good.zip")
    (tmp_path / "bad.zip").write_bytes((tmp_path / "good.zip").read_bytes()[:5000])
    database = tmp_path / "data/upstation.sqlite3"
    damaged = database.read_bytes()[:kept_bytes].ljust(database.stat().st_size, b"x")
    database.write_bytes(damaged)
    for command in "restore good.zip", "restore bad.zip --replace", "backup good.zip", "expire_drafts":
        refusal = upstation(*command.split())
        assert (refusal.returncode, database.read_bytes()) == (1, damaged)
        assert "damaged" in refusal.stderr
        assert "Traceback" not in refusal.stderr

    said = upstation("restore", "good.zip", "--replace").stdout
    (aside,) = database.parent.glob("*.damaged-*[0-9]")
    assert (aside.read_bytes(), str(aside) in said, "Redo" in said) == (damaged, True, True)
    upstation("backup", "again.zip")
    assert b"administrator@example.com" in tables(tmp_path / "again.zip")["accounts.user.jsonl"]
