from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from campaigns import images
from campaigns.access import ViewContext, require_seat


@require_safe
@require_seat
@cache_control(private=True, max_age=3600)
def serve_image(request: HttpRequest, context: ViewContext, image: str) -> HttpResponse:
    return HttpResponse(images.read_visible_image(context, image), content_type="image/webp")
