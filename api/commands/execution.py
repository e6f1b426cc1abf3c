"""Runs one command for a token, at most once per Idempotency-Key."""

import json
from http import HTTPStatus
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from accounts.links import hash_token
from api.commands.availability import is_available_to_tokens
from api.commands.fields import parse_json_fields, serialize_form_fields
from api.models import StoredResponse
from api.problems import ProblemError, build_validation_error
from api.selectors.tokens import TokenData
from campaigns.cache import get_latest_snapshot
from campaigns.commands import COMMANDS, CommandResult, execute_command
from campaigns.language import use_campaign_language

COMMAND_ID_LENGTH = 40

_BODY_ADAPTER = TypeAdapter(dict[str, Any])


class Undo(BaseModel):
    command: str
    fields: dict[str, Any]


class CommandResponse(BaseModel):
    uid: str | None = Field(description="The object that the command created.")
    notice: str | None = Field(description="The message that its author would see on the site.")
    undo: Undo | None = Field(description="The command that reverses it.")


def run_token_command(
    token: TokenData, name: str, body: bytes, idempotency_key: str | None
) -> CommandResponse:
    _authorize_command(token, name)
    values = _parse_body(body)
    if idempotency_key is None:
        return _build_response(_execute_json_command(token, name, values))

    command_id = hash_token(f"{token.uid}:{idempotency_key}")[:COMMAND_ID_LENGTH]
    request_digest = hash_token(json.dumps([name, values], sort_keys=True))
    stored_responses = StoredResponse.objects.filter(command_id=command_id)

    def store_result(result: CommandResult) -> None:
        StoredResponse.objects.create(
            token_id=token.pk,
            command_id=command_id,
            request_digest=request_digest,
            body=_build_response(result).model_dump(),
        )

    if not stored_responses.exists():
        _execute_json_command(token, name, values, command_id=command_id, store_result=store_result)
    # A concurrent request with the same key may have stored it instead.
    stored_response = stored_responses.first()
    if stored_response is None:
        raise ProblemError(HTTPStatus.UNAUTHORIZED, "The token was revoked after the command ran.")
    if stored_response.request_digest != request_digest:
        raise build_validation_error({"Idempotency-Key": "It was used for a different request"})
    return CommandResponse.model_validate(stored_response.body)


def _authorize_command(token: TokenData, name: str) -> None:
    if name not in COMMANDS:
        raise ProblemError(HTTPStatus.NOT_FOUND, "No command has this name.")
    if not is_available_to_tokens(name):
        raise ProblemError(HTTPStatus.FORBIDDEN, f"{name} is not available to tokens.")
    if token.is_read_only:
        raise ProblemError(HTTPStatus.FORBIDDEN, "The token is read-only.")


def _parse_body(body: bytes) -> dict[str, Any]:
    try:
        return _BODY_ADAPTER.validate_json(body or b"{}")
    except ValidationError as error:
        detail = f"The body must be a JSON object. {error.errors()[0]['msg']}."
        raise ProblemError(HTTPStatus.BAD_REQUEST, detail) from None


def _execute_json_command(
    token: TokenData, name: str, values: dict[str, Any], **options: Any
) -> CommandResult:
    data, files = parse_json_fields(COMMANDS[name].form, values)
    with use_campaign_language(get_latest_snapshot(token.campaign_uid)):
        return execute_command(
            token.campaign_uid, token.seat_uid, name, data, files=files, **options
        )


def _build_response(result: CommandResult) -> CommandResponse:
    undo = None
    if result.undo:
        name, values = result.undo
        undo = Undo(command=name, fields=serialize_form_fields(COMMANDS[name].form, values))
    return CommandResponse(uid=result.uid or None, notice=str(result.notice) or None, undo=undo)
