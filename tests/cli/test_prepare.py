from django.db import connection

from upstation.cli.prepare import share_secret_key


def test_instances_on_postgresql_sign_with_the_first_ones_key(db, settings):
    for own_key in "first instance's key", "second instance's key":
        settings.SECRET_KEY = own_key
        share_secret_key()
    shared = connection.vendor == "postgresql"
    assert ("first instance's key" if shared else "second instance's key") == settings.SECRET_KEY
