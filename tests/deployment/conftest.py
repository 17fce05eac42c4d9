import pytest

from tests.deployment.programs import make_certificate


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed certificate's file, and its key's."""
    return make_certificate(tmp_path_factory.mktemp("tls"))
