"""A database that is full, read-only or frozen: the health check, pages and commands all say so."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from django.conf import settings
from django.db import connection
from django.test import Client

from tests.deployment.programs import postgresql, wait_until
from tests.promises.released import Browser
from upstation.cli.serve import THREADS


@pytest.mark.skipif("sqlite" not in settings.DATABASES["default"]["ENGINE"], reason="Fills SQLite")
def test_a_full_disk_is_named(transactional_db, engineer):
    client = Client(raise_request_exception=False)
    client.force_login(engineer)
    client.get("/catalog.json")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
    try:
        health = client.get("/healthz")
        pages = (client.post("/staff/projects/new/") for _ in range(200))
        page = next(page for page in pages if page.status_code >= 500)
    finally:
        connection.close()
    assert (health.status_code, health.json()["cause"]) == (503, "The server’s disk is full")
    assert (page.status_code, "disk is full" in page.text) == (503, True)


@contextmanager
def frozen(database_url):
    postmaster = (Path(database_url.partition("host=")[2]) / "postmaster.pid").read_text().split()[0]
    os.kill(int(postmaster), signal.SIGSTOP)
    children = subprocess.check_output(["pgrep", "-P", postmaster], text=True).split()
    subprocess.run(["kill", "-STOP", *children], check=False)
    try:
        yield
    finally:
        subprocess.run(["kill", "-CONT", postmaster, *children], check=False)


@contextmanager
def read_only(database_url):
    def set_to(value):
        with psycopg.connect(database_url, autocommit=True) as database:
            database.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
            database.execute("SELECT pg_reload_conf()")

    set_to("on")
    try:
        yield
    finally:
        set_to("off")


@pytest.mark.parametrize(("trouble", "cause"), [(read_only, "is read-only"), (frozen, "isn’t answering")])
def test_trouble_with_postgresql_is_named_and_passes(trouble, cause, serving, upstation):
    def health():
        return Browser(site).get("/healthz")

    def size(_):
        return Browser(site).post("/api/v1/size", json={"gpus": 8})

    with postgresql() as url, serving(DATABASE_URL=url, UPSTATION_WORKERS="1") as site:
        assert (health().status_code, size(0).status_code) == (200, 200)
        with trouble(url):
            wait_until(lambda: health().status_code == 503)
            # More than there are threads, so none may be left hanging.
            with ThreadPoolExecutor(2 * THREADS) as visitors:
                replies = list(visitors.map(size, range(2 * THREADS)))
            assert {
                (reply.status_code, cause in reply.json()["errors"][0]["message"]) for reply in replies
            } == {(503, True)}
            assert cause in health().json()["cause"]
            command = upstation("createsuperuser", "--noinput", "--email", "a@example.com", DATABASE_URL=url)
            assert (command.returncode, cause in command.stderr, "Traceback" in command.stderr) == (
                1,
                True,
                False,
            )
        wait_until(lambda: health().status_code == 200)
        assert size(0).status_code == 200
