"""Runs in NetBox's own Python: uploads an export to its import pages, and prints what NetBox then holds."""

import json
import sys
from functools import partial
from importlib import import_module
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import django
from django.apps import apps
from django.db import transaction
from django.test import Client


def _all(app: str, model: str) -> Any:
    return apps.get_model(app, model).objects


def upload(client: Client, name: str, content: bytes) -> None:
    page = name.partition("-")[2].removesuffix(".csv").replace("power-cables", "cables")
    file = BytesIO(content)
    file.name = name
    form = {"import_method": "upload", "upload_file": file, "format": "auto", "csv_delimiter": "auto"}
    reply = client.post(f"/dcim/{page}/import/", form)
    if reply.status_code != 302:
        sys.exit(f"NetBox refused {name}: {reply.context['form'].errors.as_text()}")


def counts() -> dict[str, int]:
    all_of = partial(_all, "dcim")
    return {
        "racks": all_of("Rack").count(),
        "devices in a U position": all_of("Device").filter(position__isnull=False).count(),
        "PDUs": all_of("Device").filter(role__slug="pdu", rack__isnull=False).count(),
        "links": all_of("Cable").exclude(type="power").count(),
        "cabled interfaces": all_of("Interface").filter(cable__isnull=False).count(),
        "cords": all_of("Cable").filter(type="power").count(),
        "cabled supplies": all_of("PowerPort").filter(cable__isnull=False).count(),
        "outlets in use": all_of("PowerOutlet").filter(cable__isnull=False).count(),
    }


def main(export: str) -> None:
    django.setup()
    # This keeps each page's form on its reply, and so the reason for a refusal.
    import_module("django.test.utils").setup_test_environment()
    with transaction.atomic(), ZipFile(export) as archive:
        client = Client()
        client.force_login(_all("users", "User").create(username="proof", is_superuser=True))
        for name in sorted(name for name in archive.namelist() if name.endswith(".csv")):
            print(f"Importing {name}", file=sys.stderr)
            upload(client, name, archive.read(name))
        print(json.dumps(counts()))
        transaction.set_rollback(True)


if __name__ == "__main__":
    main(sys.argv[1])
