"""The endpoints and supervision of jobs that can exceed a proxy's request timeout."""

import logging
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.db import connections
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import require_request_user
from campaigns.commands import CommandRejectedError
from campaigns.worker_pool import Lane, WorkerPoolError, submit_job
from exports.jobs import TransferJob
from exports.progress import ProgressCallback

logger = logging.getLogger(__name__)

# Runs in a worker process, and returns the URL that the browser opens afterwards.
type JobFunction = Callable[[ProgressCallback], str]


def wrap_json_endpoint(view: Callable[..., dict[str, Any]]) -> Callable[..., HttpResponse]:
    """Decorate a view for `static/js/transfer/`: POST only, with a JSON response."""

    @require_POST
    @login_required
    @wraps(view)
    def handle_request(request: HttpRequest, **kwargs: str) -> HttpResponse:
        try:
            return JsonResponse(view(request, require_request_user(request), **kwargs))
        except CommandRejectedError as error:
            return JsonResponse({"refusal": error.message}, status=422)
        except FileNotFoundError:
            message = _("This upload has ended, or another has taken its place. Start it again.")
            return JsonResponse({"refusal": message}, status=404)

    return handle_request


def validate_form(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise CommandRejectedError(_("Part of the file was lost on the way. Start again."))
    return form.cleaned_data


def start_job(
    job: TransferJob, function: JobFunction, on_finish: Callable[[bool], None] | None = None
) -> None:
    """`on_finish` receives whether `function` succeeded. It runs even if the worker dies."""
    job.write_state(share=0)
    thread_args = (job, function, on_finish, translation.get_language())
    threading.Thread(target=_supervise_job, args=thread_args, name="import", daemon=True).start()


def _supervise_job(
    job: TransferJob, function: JobFunction, on_finish: Callable[[bool], None] | None, language: str
) -> None:
    with translation.override(language):
        try:
            future = submit_job(Lane.IMPORT, function, job.report_progress)
            final_state = {"done": True, "go": job.wait_for_result(future)}
        except CommandRejectedError as error:
            final_state = {"refusal": error.message}
        except WorkerPoolError as error:
            final_state = {"refusal": error.get_user_message()}
        except Exception:
            logger.exception("Campaign import failed")
            final_state = {
                "refusal": _("The site could not keep this campaign. Its host can see why.")
            }
        finally:
            # With `RUN_JOBS_INLINE`, the job used this thread's connection.
            connections.close_all()
    if on_finish:
        on_finish("done" in final_state)
    job.write_state(**final_state)
