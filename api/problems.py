"""RFC 9457 problem details, the format of every failure under the API's root."""

from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from pydantic import BaseModel, Field

PROBLEM_MEDIA_TYPE = "application/problem+json"


class FieldError(BaseModel):
    field: str
    detail: str


class Problem(BaseModel):
    """An error, as RFC 9457 defines it."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[FieldError] = Field([], description="The invalid fields or parameters.")
    confirmed: str = Field("", description="To proceed, send the command again with this field.")


class ProblemError(Exception):
    def __init__(
        self,
        status: HTTPStatus,
        detail: str = "",
        *,
        errors: Sequence[FieldError] = (),
        confirmed: str = "",
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(detail)
        self.headers = headers
        self.problem = Problem(
            title=status.phrase,
            status=status,
            detail=detail or f"{status.description}.",
            errors=list(errors),
            confirmed=confirmed,
        )

    def build_response(self) -> HttpResponse:
        omitted_names = {name for name, value in self.problem if not value}
        return HttpResponse(
            self.problem.model_dump_json(exclude=omitted_names),
            content_type=PROBLEM_MEDIA_TYPE,
            status=self.problem.status,
            headers=self.headers,
        )


def build_validation_error(details_by_field: Mapping[str, str]) -> ProblemError:
    errors = [FieldError(field=name, detail=detail) for name, detail in details_by_field.items()]
    summary = "; ".join(f"{error.field}: {error.detail}" for error in errors)
    return ProblemError(HTTPStatus.UNPROCESSABLE_CONTENT, summary, errors=errors)


def convert_to_problem(response: HttpResponse) -> HttpResponse:
    headers = {"Allow": response["Allow"]} if "Allow" in response else None
    return ProblemError(HTTPStatus(response.status_code), headers=headers).build_response()


def convert_errors_to_problems(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware for the failures that no endpoint handles, such as an unknown path or a crash."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code < 400 or not request.path.startswith(reverse("api_reference")):
            return response
        if response["Content-Type"] != PROBLEM_MEDIA_TYPE:
            return convert_to_problem(response)
        return response

    return middleware
