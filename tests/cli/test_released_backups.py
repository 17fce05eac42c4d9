"""releases/ holds a backup written by each stored format. Add to them, and never edit one."""

import hashlib
import json
from pathlib import Path
from urllib.request import urlopen

import pytest

BACKUPS = sorted((Path(__file__).parent / "releases").glob("*.zip"))


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.stem)
def test_a_released_backup_opens_with_its_project_catalog_and_pdf(backup, upstation, serving):
    kept = json.loads(backup.with_suffix(".json").read_text(encoding="utf-8"))
    assert "Restored" in upstation("restore", str(backup)).stdout
    with serving() as site:

        def get(path):
            with urlopen(site.url + path, timeout=60) as reply:
                return reply.read()

        assert kept["project"] in get(kept["link"]).decode()
        assert kept["total"] in get(kept["link"] + "proposals/1/").decode()
        assert (
            hashlib.sha256(get(kept["link"] + "proposals/1/proposal.pdf")).hexdigest() == kept["pdf_sha256"]
        )
        assert "hgx-h200" in {part["sku"] for part in json.loads(get("/catalog.json"))["parts"]}
