from django.http import HttpRequest

from campaigns.value_types import get_time_zone_names


def get_browser_time_zone(request: HttpRequest) -> str:
    """Return the POST field `time_zone`, or an empty string if it names no known time zone."""
    name = request.POST.get("time_zone", "")
    return name if name in get_time_zone_names() else ""
