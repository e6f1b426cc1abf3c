from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from accounts.links import build_public_url
from api.views.openapi import get_openapi_document
from api.views.reference_sections import get_reference_sections


# The exemption makes a POST fail with 405, not 403.
@csrf_exempt
@require_safe
def send_openapi_document(request: HttpRequest) -> JsonResponse:
    return JsonResponse(get_openapi_document())


@csrf_exempt
@require_safe
def show_reference(request: HttpRequest) -> HttpResponse:
    template_context = {"root_url": build_public_url("api_reference"), **get_reference_sections()}
    return render(request, "api/reference.html", template_context)
