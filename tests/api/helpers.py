from base64 import b64encode

from django.test import Client
from django.urls import reverse

from api.actions import create_user_token
from api.commands.fields import serialize_form_fields
from campaigns.commands import COMMANDS


class ApiClient:
    """Has a new token for the seat of `seat_client`, and no session."""

    def __init__(self, seat_client, *, is_read_only=False, secret=None):
        self.campaign_uid = seat_client.campaign_uid
        self.secret = secret or create_user_token(
            seat_client.user, self.campaign_uid, "Bot", is_read_only=is_read_only
        )
        self.http = Client(
            headers={"Authorization": f"Bearer {self.secret}"}, enforce_csrf_checks=True
        )

    def build_url(self, operation, *args, **query):
        return reverse(f"api_{operation}", args=[self.campaign_uid, *args], query=query)

    def fetch_response(self, operation, *args, **query):
        return self.http.get(self.build_url(operation, *args, **query))

    def fetch_json(self, operation, *args, **query):
        response = self.fetch_response(operation, *args, **query)
        assert response.status_code == 200, response.text
        return response.json()

    def send_command(self, name, /, *, idempotency_key=None, **fields):
        headers = {"Idempotency-Key": idempotency_key} if idempotency_key else {}
        url = self.build_url("run_command", name)
        return self.http.post(url, fields, content_type="application/json", headers=headers)

    def is_authenticated(self):
        return self.fetch_response("get_campaign").status_code != 401


def convert_to_json(command, fields):
    """Convert the form data of a command case. Files are rewound for their next reader."""
    files = {name: value for name, value in fields.items() if hasattr(value, "read")}
    form_data = {name: value for name, value in fields.items() if name not in files}
    values = serialize_form_fields(COMMANDS[command].form, form_data)
    for name, file in files.items():
        values[name] = b64encode(file.read()).decode()
        file.seek(0)
    return values


def assert_problem(response, status):
    """Return the problem details of `response`."""
    assert response.status_code == status, response.text
    assert response.headers["Content-Type"] == "application/problem+json"
    problem = response.json()
    assert problem["status"] == status
    assert all(problem[name] for name in ("type", "title", "detail"))
    return problem
