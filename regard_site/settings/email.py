"""The mail server. Without EMAIL_URL, `MAILERS` is undefined and the site sends no e-mail."""

from regard_site.mail_url import parse_email_url, parse_sender
from regard_site.settings import environment

_email_url = environment.read_string("EMAIL_URL")
_sender = environment.read_string("REGARD_EMAIL_FROM")
EMAIL_DIGEST_DELAY_MINUTES = environment.read_integer(
    "REGARD_EMAIL_DELAY_MINUTES", 15, maximum=24 * 60
)

if _email_url:
    _options = parse_email_url(_email_url)
    MAILERS = {
        "default": {"BACKEND": "django.core.mail.backends.smtp.EmailBackend", "OPTIONS": _options}
    }
    DEFAULT_FROM_EMAIL = parse_sender(_sender or _options["username"] or "")
