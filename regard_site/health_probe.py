"""The container's health check: exits with status 0 if the server on REGARD_PORT is healthy."""

import sys
from http import HTTPStatus
from http.client import HTTPConnection

from regard_site.settings.environment import PORT

if __name__ == "__main__":
    # Unlike urllib, http.client ignores the proxy variables that `.env` may set.
    connection = HTTPConnection("127.0.0.1", PORT, timeout=20)
    connection.request("GET", "/healthz")
    sys.exit(connection.getresponse().status != HTTPStatus.OK)
