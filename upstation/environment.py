"""Reads the operator's settings. A bad one stops the start with its name."""

import os
import secrets
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a clone has them beside it.
IS_INSTALLED = (PACKAGE_DIR / "templates").is_dir()
ASSETS_DIR = PACKAGE_DIR if IS_INSTALLED else PACKAGE_DIR.parent
MIN_SECRET_LENGTH = 50
PERIODS_S = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}
WEB_PORTS = {"http": 80, "https": 443}
MAIL_PORTS = {"smtp": 25, "smtp+tls": 25, "smtp+ssl": 465}


class BadSettingError(ImproperlyConfigured):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name} {problem}")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def flag(name: str, *, default: bool = False) -> bool:
    value = text(name, str(default)).lower()
    if value not in {"1", "true", "yes", "on", "0", "false", "no", "off"}:
        raise BadSettingError(name, f"must be true or false, not {value!r}.")
    return value in {"1", "true", "yes", "on"}


def whole_number(name: str, default: int, lowest: int, highest: int) -> int:
    value = text(name, str(default))
    if not (value.isdecimal() and len(value) < 12 and lowest <= int(value) <= highest):
        raise BadSettingError(name, f"must be a whole number from {lowest} to {highest}, not {value!r}.")
    return int(value)


def rate(name: str, default: str) -> tuple[int, int]:
    """A limit such as 100/hour, as (requests, seconds)."""
    value = text(name, default)
    count, _, period = value.partition("/")
    if not (count.isdecimal() and len(count) < 10 and int(count) > 0 and period in PERIODS_S):
        raise BadSettingError(name, f"must look like 100/hour (or second, minute, day), not {value!r}.")
    return int(count), PERIODS_S[period]


def public_url() -> SplitResult | None:
    """As a browser writes it in the Origin header, with which every form is compared."""
    value = text("UPSTATION_URL").rstrip("/")
    if not value:
        return None
    try:
        url = urlsplit(value)
        host, port = (url.hostname or "").encode("idna").decode(), url.port
        extras = url.path or url.query or url.fragment or "@" in url.netloc
        valid = url.scheme in WEB_PORTS and host and not extras and port != 0
    except ValueError:
        valid = False
    if not valid:
        raise BadSettingError("UPSTATION_URL", "must look like https://quotes.example.com, with no path.")
    host = f"[{host}]" if ":" in host else host
    return urlsplit(f"{url.scheme}://{host}" + ("" if port in (None, WEB_PORTS[url.scheme]) else f":{port}"))


def trusted_proxies(*, https: bool) -> int:
    count = whole_number("UPSTATION_TRUSTED_PROXIES", 0, 0, 10)
    if https and not count:
        # The server speaks plain HTTP, so without a proxy's word it would redirect to HTTPS for ever.
        raise BadSettingError("UPSTATION_TRUSTED_PROXIES", "must be 1 or more when UPSTATION_URL is https.")
    return count


def data_dir() -> Path:
    if chosen := text("UPSTATION_DATA_DIR"):
        return Path(chosen).expanduser().resolve()
    if IS_INSTALLED:
        return Path(text("XDG_DATA_HOME", "~/.local/share")).expanduser() / "upstation"
    return ASSETS_DIR / "var"


def sqlite_file() -> Path:
    return data_dir() / "upstation.sqlite3"


def secret_key() -> str:
    """The operator's key, or else the data folder's, which is made on first use."""
    if given := text("UPSTATION_SECRET_KEY"):
        if len(given) < MIN_SECRET_LENGTH:
            raise BadSettingError("UPSTATION_SECRET_KEY", f"needs at least {MIN_SECRET_LENGTH} characters.")
        return given
    path = data_dir() / "secret-key"
    try:
        if not path.exists():
            _write_new_key(path)
        return path.read_text().strip()
    except OSError as error:
        raise BadSettingError(
            "UPSTATION_DATA_DIR", f"must be a folder that can be written: {error}."
        ) from None


def _write_new_key(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(secrets.token_urlsafe(MIN_SECRET_LENGTH))
    # Renamed into place, so that a crash can't leave half a key.
    Path(draft.name).replace(path)


def database() -> dict[str, Any]:
    url = text("DATABASE_URL")
    if not url:
        return {
            "ENGINE": "upstation.core.backends.sqlite",
            "NAME": sqlite_file(),
            "CONN_MAX_AGE": 600,
            "OPTIONS": {
                # A deferred transaction that turns into a write fails at once when another writer is
                # ahead; an immediate one waits its turn.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            },
        }
    problem = "must look like postgres://user:password@host/name. Leave it unset for SQLite."
    if not url.startswith(("postgres://", "postgresql://")):
        raise BadSettingError("DATABASE_URL", problem)
    try:
        config = environ.Env.db_url_config(url, engine="upstation.core.backends.postgresql")
        return {**config, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    except ValueError:
        raise BadSettingError("DATABASE_URL", problem) from None


def mail() -> dict[str, Any]:
    url = text("UPSTATION_EMAIL_URL", "consolemail://")
    problem = (
        "must look like smtp+tls://user:password@host:587 (or smtp://, smtp+ssl://). "
        "In the password, write / as %2F, ? as %3F and # as %23."
    )
    if not url.startswith(("smtp://", "smtp+tls://", "smtp+ssl://", "consolemail://")):
        raise BadSettingError("UPSTATION_EMAIL_URL", problem)
    try:
        parts, config = urlsplit(url), dict(environ.Env.email_url_config(url))
        host = (parts.hostname or "").encode("idna")
    except ValueError:
        raise BadSettingError("UPSTATION_EMAIL_URL", problem) from None
    if parts.scheme not in MAIL_PORTS:
        return {**config, "EMAIL_PORT": MAIL_PORTS["smtp"]}
    # A bare / ? or # in the password ends the address early, and the user's name is taken for the host.
    if not host or ("@" in url and "@" not in parts.netloc):
        raise BadSettingError("UPSTATION_EMAIL_URL", problem)
    if not f"{config['EMAIL_HOST_USER']}{config['EMAIL_HOST_PASSWORD']}".isascii():
        raise BadSettingError("UPSTATION_EMAIL_URL", "needs a user and a password in ASCII.")
    return {**config, "EMAIL_PORT": parts.port or MAIL_PORTS[parts.scheme]}


def mail_sender(default: str) -> str:
    if not (given := text("UPSTATION_EMAIL_FROM")):
        return default
    # `upstation size` imports this module too, and would start slower for it.
    from django.core.mail.message import sanitize_address  # noqa: PLC0415

    try:
        sanitize_address(given, "utf-8")
    except ValueError:
        problem = f'must look like "Example, Inc." <quotes@example.com>, not {given!r}.'
        raise BadSettingError("UPSTATION_EMAIL_FROM", problem) from None
    return given
