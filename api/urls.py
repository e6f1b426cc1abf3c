from django.urls import include, path

from api.views import reference, tokens
from api.views.endpoints import api

# Without django-ninja's namespace and root view: the reference page is the root.
endpoint_patterns = [
    pattern for pattern in api.urls[0] if getattr(pattern, "name", "") != "api-root"
]
api_patterns = [
    path("", reference.show_reference, name="api_reference"),
    path("openapi.json", reference.send_openapi_document, name="api_openapi"),
    *endpoint_patterns,
]

urlpatterns = [
    path("account/tokens/new/", tokens.create_token, name="create_token"),
    path("account/tokens/revoke/", tokens.revoke_token, name="revoke_token"),
    path("api/v1/", include(api_patterns)),
]
