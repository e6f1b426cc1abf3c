from types import SimpleNamespace

import ifaddr
import pytest
from django.core.exceptions import ImproperlyConfigured

from regard_site.network import configure_public_url
from regard_site.origins import is_allowed_origin
from regard_site.public_url import list_allowed_hosts, parse_origin, parse_site_url


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("HTTPS://Regard.Example.org:443/", "https://regard.example.org"),
        ("http://192.168.1.20:8000", "http://192.168.1.20:8000"),
        ("http://[fd00::1]:80", "http://[fd00::1]"),
        ("https://épée.test", "https://xn--pe-9iab.test"),
    ],
)
def test_parse_origin_normalizes_url(url, origin):
    assert parse_origin(url) == origin


@pytest.mark.parametrize(
    "url", ["example.org", "ftp://a.test", "https://a.test/regard", "http://a.test:x", "http://"]
)
def test_parse_origin_names_setting_for_invalid_url(url):
    with pytest.raises(ImproperlyConfigured, match="REGARD_URL"):
        parse_origin(url)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://Club.test/", ("https://club.test", "")),
        ("https://club.test:443/regard/", ("https://club.test", "/regard")),
        ("http://club.test:81/~ana/Regard-1.0", ("http://club.test:81", "/~ana/Regard-1.0")),
    ],
)
def test_parse_site_url_splits_origin_and_path_prefix(url, expected):
    assert parse_site_url(url) == expected


@pytest.mark.parametrize(
    "suffix", ["/a b", "/é", "/a%20b", "//a", "/a/../b", "/<slug:a>", "/a?b", "/a#b", ":x/a"]
)
def test_parse_site_url_names_setting_for_invalid_url(suffix):
    with pytest.raises(ImproperlyConfigured, match="REGARD_URL must"):
        parse_site_url(f"https://club.test{suffix}")


@pytest.mark.parametrize(
    ("origin", "host", "allowed"),
    [
        ("https://club.test", "club.test", True),
        ("https://club.test", "127.0.0.1:8000", True),
        ("http://localhost:8000", "localhost:8000", True),
        ("https://club.test:8443", "club.test", False),
        ("http://club.test", "club.test", False),
        ("http://localhost:3000", "localhost:8000", False),
        ("http://other.test:8000", "other.test:8000", False),
        ("null", "club.test", False),
        ("", "club.test", False),
    ],
)
def test_is_allowed_origin_accepts_only_site_origins(settings, origin, host, allowed):
    settings.PUBLIC_URL = "https://club.test"
    settings.ALLOWED_HOSTS = list_allowed_hosts(settings.PUBLIC_URL)
    assert is_allowed_origin(origin, host) == allowed


def test_configure_public_url_prefers_home_network_for_wildcard_host(settings, monkeypatch):
    ips = ["127.0.0.1", "172.17.0.1", "169.254.3.3", "192.168.1.20", "10.8.0.2"]
    adapter = SimpleNamespace(ips=[ifaddr.IP(ip, 24, "card") for ip in ips])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    # Assign through the `settings` fixture, so that the values are restored afterwards.
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS, settings.CSRF_TRUSTED_ORIGINS = "", [], []

    configure_public_url("0.0.0.0", 8123)

    assert settings.PUBLIC_URL == "http://192.168.1.20:8123"
    assert {"10.8.0.2", "localhost"} <= set(settings.ALLOWED_HOSTS)
