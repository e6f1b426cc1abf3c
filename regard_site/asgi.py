import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "regard_site.settings")
# Must run before the imports below.
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import WebsocketDenier  # noqa: E402
from django.urls import path, re_path  # noqa: E402

from realtime.routing import urlpatterns as page_routes  # noqa: E402
from regard_site.handler import ThreadPoolASGIHandler, normalize_path  # noqa: E402
from regard_site.origins import require_allowed_origin  # noqa: E402
from regard_site.urls import ROUTE_PREFIX  # noqa: E402
from regard_site.views.health import HealthConsumer  # noqa: E402
from table.routing import urlpatterns as overlay_routes  # noqa: E402

health_route = path("healthz", HealthConsumer.as_asgi())
socket_routes = URLRouter([*page_routes, *overlay_routes, health_route])
websocket_router = URLRouter(
    [path(ROUTE_PREFIX, socket_routes), re_path("", WebsocketDenier.as_asgi())]
)
protocol_router = ProtocolTypeRouter(
    {"http": ThreadPoolASGIHandler(), "websocket": require_allowed_origin(websocket_router)}
)
application = normalize_path(protocol_router)
