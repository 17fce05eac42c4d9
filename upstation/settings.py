"""Django's settings. Everything that an operator may change comes from the environment: docs/operating.md."""

from csp.constants import NONE, SELF

from upstation import environment

DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key()
DEBUG = environment.flag("UPSTATION_DEBUG")

INSTALLED_APPS = [
    "upstation.core",
    "upstation.accounts",
    "upstation.catalog",
    "upstation.projects",
    "upstation.explore",
    "upstation.api",
    "allauth",
    "allauth.account",
    "django_htmx",
    "post_office",
    "template_partials",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "upstation.core.health.HealthCheck",
    "upstation.core.logs.log_requests",
    "upstation.core.middleware.use_public_host",
    "django.middleware.security.SecurityMiddleware",
    "upstation.core.middleware.CompressText",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "upstation.core.middleware.keep_private",
    "upstation.core.operations.OncePerForm",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "upstation.core.middleware.refuse_unreadable",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "upstation.urls"
WSGI_APPLICATION = "upstation.wsgi.application"

DATABASES = {"default": environment.database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "core_cacheentry",
        # At the default of 300, a flood of sign-in attempts would push out the counts that limit it.
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [environment.ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["template_partials.templatetags.partials"],
            "libraries": {"documents": "sizing.documents.filters"},
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "upstation.accounts.context.company",
            ],
        },
    }
]
FORM_RENDERER = "upstation.core.forms.SiteRenderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [environment.ASSETS_DIR / "static"]
# Files are served from where they are installed, so there is no collecting step to forget.
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 600

LANGUAGE_CODE = "en-us"
USE_I18N = False
TIME_ZONE = "UTC"

# Address and transport

_url = environment.public_url()
_https = _url is not None and _url.scheme == "https"
PUBLIC_URL = _url.geturl() if _url else ""
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *([_url.netloc.removesuffix(f":{_url.port}")] if _url else []),
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if _url else []
CSRF_FAILURE_VIEW = "upstation.core.errors.stale_form"
TRUSTED_PROXIES = environment.trusted_proxies(https=_https)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if TRUSTED_PROXIES else None
SECURE_HSTS_SECONDS = 365 * 86400 if _https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _https
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
# Private links stay out of other sites' logs. "no-referrer" would break the CSRF check.
SECURE_REFERRER_POLICY = "same-origin"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Limits

MAX_BODY_BYTES = 2**20
MAX_STAFF_FILES_BYTES = 10 * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_STAFF_FILES_BYTES + MAX_BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FILES = 20
RATE_LIMITS = {
    "projects": environment.rate("UPSTATION_LIMIT_PROJECTS", "600/hour"),
    "quotes": environment.rate("UPSTATION_LIMIT_QUOTES", "60/hour"),
    "pdfs": environment.rate("UPSTATION_LIMIT_PDFS", "600/hour"),
    "logs": environment.rate("UPSTATION_LIMIT_LOGS", "60/hour"),
    "api": environment.rate("UPSTATION_LIMIT_API", "10000/hour"),
    "fetches": environment.rate("UPSTATION_LIMIT_FETCHES", "120/hour"),
}

FETCH_MODELS = environment.flag("UPSTATION_FETCH_MODELS", default=True)
HUB_ENDPOINT = environment.text("HF_ENDPOINT", "https://huggingface.co").rstrip("/")

DRAFT_EXPIRY_DAYS = environment.whole_number("UPSTATION_DRAFT_DAYS", 90, 1, 3650)

# Staff

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "projects:list"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ACCOUNT_ADAPTER = "upstation.accounts.adapter.StaffAdapter"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "upstation.accounts.tokens.PasswordKeys"  # noqa: S105
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"

# Mail

_mail = environment.mail()
EMAIL_BACKEND = _mail["EMAIL_BACKEND"]
EMAIL_HOST = _mail["EMAIL_HOST"]
EMAIL_PORT = _mail["EMAIL_PORT"]
EMAIL_HOST_USER = _mail["EMAIL_HOST_USER"]
EMAIL_HOST_PASSWORD = _mail["EMAIL_HOST_PASSWORD"]
EMAIL_USE_TLS = _mail.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _mail.get("EMAIL_USE_SSL", False)
# No page waits for this. Giving up on a slow server that has taken the mail would send it twice.
EMAIL_TIMEOUT = 120
_host = _url.hostname if _url else "localhost"
DEFAULT_FROM_EMAIL = environment.mail_sender(f"upstation@{_host}")
POST_OFFICE = {
    # A batch is recorded only at its end, so a crash would send all of it again.
    "BATCH_SIZE": 1,
    "BATCH_DELIVERY_TIMEOUT": 240,
    # A mail that has never been tried goes before one that keeps failing.
    "SENDING_ORDER": ["status", "pk"],
    # Three days, with the pauses that core/mail/courier.py sets.
    "MAX_RETRIES": 148,
    "MESSAGE_ID_ENABLED": True,
    "MESSAGE_ID_FQDN": _host,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": "upstation.core.logs.PrivateFormatter"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "private"},
        "nowhere": {"class": "logging.NullHandler"},
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "upstation": {"level": "INFO"},
        # Its tracebacks hold customers' addresses. The courier logs each failure without them.
        "post_office": {"handlers": ["nowhere"], "propagate": False},
        "django": {"handlers": [], "level": "WARNING"},
        # Each request already has a line of ours, so these two speak only of failures.
        "django.request": {"level": "ERROR"},
        "django.server": {"handlers": [], "level": "ERROR", "propagate": True},
    },
}
