"""The site's settings, with a throwaway data folder so that tests never touch real data."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="upstation-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("UPSTATION_")]:
    del os.environ[_name]
os.environ["UPSTATION_DATA_DIR"] = _folder
# No test reaches Hugging Face: those of fetching turn it on, against a stand-in.
os.environ["UPSTATION_FETCH_MODELS"] = "false"
# Playwright runs an event loop in the test's thread, which Django takes for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from upstation.settings import *  # noqa: E402, F403
from upstation.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory: the live server's threads each need a connection of their own.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/tests.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
