import pytest
from django.template.loader import render_to_string
from django.test import Client

pytestmark = pytest.mark.django_db


def test_response_headers_forbid_inline_scripts_and_shared_caching(client):
    response = client.get("/")
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "private" in response["Cache-Control"]


def test_error_pages_include_instructions(client):
    assert "may be mistyped" in client.get("/nowhere/").text
    assert "set REGARD_URL" in client.get("/", headers={"host": "other.test"}).text
    assert "reload it" in Client(enforce_csrf_checks=True).post("/sign-in/").text
    assert "Try again" in render_to_string("500.html")
