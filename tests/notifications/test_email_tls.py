"""TLS and authentication, against a local SMTP server with a self-signed certificate."""

import ssl
import subprocess

import pytest

from notifications.models import OutboxMessage
from regard_site.mail_url import parse_email_url
from tests.notifications.email_helpers import save_address
from tests.notifications.mock_smtp import MockSmtpServer, build_authenticator

CERTIFICATE_COMMAND = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
    "-out certificate.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
)


@pytest.fixture
def certificate_path(tmp_path):
    subprocess.run(CERTIFICATE_COMMAND.split(), cwd=tmp_path, check=True, capture_output=True)
    return tmp_path / "certificate.pem"


@pytest.fixture(params=["smtp+tls", "smtp+ssl"])
def scheme(request):
    return request.param


@pytest.fixture
def tls_smtp(scheme, certificate_path, settings):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate_path, certificate_path.with_name("key.pem"))
    options_by_scheme = {
        "smtp+tls": {"tls_context": context, "require_starttls": True},
        # aiosmtpd counts only STARTTLS as encryption.
        "smtp+ssl": {"ssl_context": context, "auth_require_tls": False},
    }
    authenticator = build_authenticator("me@example.org", "s3cret/1")
    server = MockSmtpServer(authenticator=authenticator, **options_by_scheme[scheme])
    settings.DEFAULT_FROM_EMAIL = "Regard <regard@example.org>"
    yield server
    server.stop_server()


@pytest.mark.parametrize(
    ("password", "is_trusted", "expected_warning"),
    [("s3cret%2F1", True, ""), ("s3cret", True, "535"), ("s3cret%2F1", False, "CERTIFICATE")],
)
def test_email_is_sent_only_with_valid_password_and_trusted_certificate(
    campaign,
    scheme,
    tls_smtp,
    certificate_path,
    settings,
    monkeypatch,
    caplog,
    password,
    is_trusted,
    expected_warning,
):
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate_path))
    url = f"{scheme}://me%40example.org:{password}@127.0.0.1:{tls_smtp.port}"
    settings.MAILERS = {"default": {"OPTIONS": parse_email_url(url)}}

    save_address(campaign.english)

    expected_counts = (0, 1) if expected_warning else (1, 0)
    assert (len(tls_smtp.messages), OutboxMessage.objects.count()) == expected_counts
    assert expected_warning in caplog.text
    assert "s3cret" not in caplog.text
