import zipfile


def tables(path):
    with zipfile.ZipFile(path) as backup:
        return {name: backup.read(name) for name in backup.namelist() if name != "manifest.json"}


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
