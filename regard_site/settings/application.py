"""Apps, middleware, templates, static files and languages."""

from pathlib import Path

import django_stubs_ext

from regard_site.settings import environment

# Makes annotations such as ModelForm[User] valid at run time.
django_stubs_ext.monkeypatch()

PACKAGE_DIR = Path(__file__).resolve().parent.parent
# A wheel carries `templates` and `static` inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "static").is_dir() else PACKAGE_DIR.parent

DEBUG = environment.DEBUG
ROOT_URLCONF = "regard_site.urls"
# The path of REGARD_URL, such as "/regard", or "". It is part of every route, so that `reverse()`
# returns it in any thread. FORCE_SCRIPT_NAME would apply only in the context of a request.
PATH_PREFIX = environment.PATH_PREFIX

INSTALLED_APPS = [
    "regard_site",
    "api",
    "exports",
    "search",
    "archive",
    "notifications",
    "packs",
    "table",
    "journal",
    "chat",
    "resolution",
    "sheets",
    "rulesets",
    "realtime",
    "campaigns",
    "accounts",
    "django_htmx",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "regard_site.static_files.FilteredStaticFilesConfig",
    "django.forms",
]

# Static files are served before this chain: see `regard_site.handler`.
MIDDLEWARE = [
    "regard_site.tunnel.middleware.secure_tunnel_responses",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "api.problems.convert_errors_to_problems",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "accounts.middleware.strip_token_link_suffix",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "accounts.middleware.track_devices",
    "accounts.middleware.personalize_responses",
    "accounts.middleware.redirect_htmx_to_sign_in",
    "realtime.impersonation.preserve_impersonation",
    "campaigns.middleware.WorkerPoolErrorMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "realtime.compiler.backend.CompiledFormRenderer"

STATIC_URL = f"{PATH_PREFIX}/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"

# Models that may be written outside `lock_campaign`, and that cached loaders may not read.
UNTRACKED_MODELS = [
    "accounts.AccountLink",
    "accounts.Device",
    "accounts.SitePolicy",
    "accounts.User",
    "api.ApiToken",
    "api.StoredResponse",
    "archive.CampaignStatistics",
    "archive.ResolutionStatistics",
    "auth.Group",
    "auth.Permission",
    "chat.Bookmark",
    "contenttypes.ContentType",
    "notifications.DestinationLock",
    "notifications.EmailAddress",
    "notifications.Notification",
    "notifications.OutboxMessage",
    "notifications.PushSubscription",
    "notifications.ScanCursor",
    "notifications.VapidKey",
    "search.IndexEntry",
    "search.IndexVersion",
    "sessions.Session",
]

# If true, `campaigns.worker_pool` runs a job that uses Django in the calling thread.
RUN_JOBS_INLINE = False

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"

_formatter_class = "logging.Formatter" if DEBUG else "regard_site.log_formatter.RedactingFormatter"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": _formatter_class,
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        # The 400 page explains this error; a traceback adds no information.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        # The pub/sub module logs a Redis outage once; this logger would log it every second.
        "channels_redis": {"level": "CRITICAL"},
        # The instance lock logs a PostgreSQL outage once; this logger would log every attempt.
        "psycopg.pool": {"level": "ERROR"},
    },
}
