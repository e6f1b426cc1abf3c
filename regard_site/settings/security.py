"""Hosts, cookies, the content security policy, passwords and limits."""

from django.core.exceptions import ImproperlyConfigured
from django.utils.csp import CSP
from django.utils.functional import SimpleLazyObject

from regard_site.data_dir import get_or_create_secret_key
from regard_site.public_url import list_allowed_hosts, parse_origin
from regard_site.settings import environment

_configured_key = environment.read_string("REGARD_SECRET_KEY")
if 0 < len(_configured_key) < 50:
    raise ImproperlyConfigured("REGARD_SECRET_KEY must be 50 characters or longer, or be unset.")
SECRET_KEY = _configured_key or SimpleLazyObject(get_or_create_secret_key)

# `PUBLIC_URL + reverse(…)` is an absolute URL.
PUBLIC_URL = environment.CONFIGURED_URL or environment.get_default_url()
ALLOWED_HOSTS = list_allowed_hosts(PUBLIC_URL)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# Set by `regard serve --share`: the tunnel's host name, and the URL that bypasses the tunnel.
TUNNEL_HOST = ""
LOCAL_URL = ""

_is_https = environment.CONFIGURED_URL.startswith("https:")
# The server only handles plain HTTP, so an https URL implies a proxy or tunnel.
PROXY_COUNT = environment.read_integer("REGARD_PROXIES", 1 if _is_https else 0)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _is_https else None
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if _is_https else 0
SILENCED_SYSTEM_CHECKS = [
    # HSTS includeSubDomains and preload would affect other sites.
    "security.W005",
    "security.W021",
    # The proxy redirects to https. Redirecting here would loop if a tunnel omits the scheme.
    "security.W008",
]
# Browsers ignore this header over plain HTTP, and log a console error.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if _is_https else None
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _is_https
# The session cookie is a guest's only credential, and campaigns can pause for months.
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = LANGUAGE_COOKIE_PATH = f"{environment.PATH_PREFIX}/"
# A browser also sends the cookies of a site at a parent path, and Django would prefer those.
_cookie_name_suffix = environment.PATH_PREFIX.replace("/", "_")
SESSION_COOKIE_NAME = f"sessionid{_cookie_name_suffix}"
CSRF_COOKIE_NAME = f"csrftoken{_cookie_name_suffix}"
LANGUAGE_COOKIE_NAME = f"django_language{_cookie_name_suffix}"
if environment.PATH_PREFIX:
    # The default storage uses a cookie whose name and path have no setting.
    MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}


def _read_origins(variable_name: str) -> list[str]:
    urls = environment.read_string(variable_name).replace(",", " ").split()
    return [parse_origin(url, variable_name) for url in urls]


# Origins that a campaign's webhook may post to, in addition to Discord.
WEBHOOK_ORIGINS = _read_origins("REGARD_WEBHOOK_ORIGINS")
# Origins of push services, in addition to those of the major browsers.
PUSH_ORIGINS = _read_origins("REGARD_PUSH_ORIGINS")

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

CSRF_FAILURE_VIEW = "regard_site.views.errors.show_csrf_failure"

# Request body limits in bytes: for file uploads, and for other requests (a long URL-encoded page).
MAX_UPLOAD_BYTES = 26 * 1024 * 1024
# URL encoding triples each non-ASCII byte of a 1 MB sheet import, and its form has other fields.
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024

RATE_SCALE = environment.read_integer("REGARD_RATE_SCALE", 1, minimum=1)
RATE_LIMITS = {
    "sign_in": "20 per 5 minutes",
    "invitation": "60 per 10 minutes",
    "campaign": "30 per hour",
    "upload": "60 per 10 minutes",
    "command": "600 per minute",
    "api": "1200 per minute",
    "post": "120 per minute",
    "odds": "120 per minute",
    "search": "240 per minute",
    "email_confirmation": "5 per hour",
    "export": "30 per 10 minutes",
}
