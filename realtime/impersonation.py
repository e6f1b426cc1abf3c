"""Adds the `as` parameter to every campaign URL that is sent to an impersonating GM.

It rewrites finished HTML, so templates need nothing and seats still share the render cache.
"""

import html
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import parse_qs, urljoin, urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.html import format_html
from django.utils.http import urlencode

from realtime.diffing import DomChange

View = Callable[[HttpRequest], HttpResponseBase]

URL_ATTRIBUTES = {"href", "src", "action", "formaction", "hx-get", "hx-post"}

# User text is HTML-escaped, so it matches neither pattern.
_START_TAG_PATTERN = re.compile(r"""<([a-z][\w-]*)\s(?:"[^"]*"|'[^']*'|[^"'>])*>|<(form)>""")
_ATTRIBUTE_PATTERN = re.compile(r'(?<=\s)([\w:-]+)(?:="([^"]*)")?')


class UrlRewriter(NamedTuple):
    campaign_uid: str
    # The impersonated seat. If it is empty, nothing is rewritten.
    seat_uid: str

    def rewrite_html(self, markup: str) -> str:
        return _START_TAG_PATTERN.sub(self._rewrite_tag, markup) if self.seat_uid else markup

    def rewrite_change(self, change: DomChange) -> DomChange:
        """Rewrite the last item of `change`: its HTML, or an id, which has no tag to match."""
        return (*change[:-1], self.rewrite_html(change[-1]))

    def rewrite_url(self, url: str) -> str:
        # An empty URL or a fragment keeps the query of the current page.
        if not url or url.startswith("#") or not self._is_campaign_url(url):
            return url
        parts = urlsplit(url)
        if "as" in parse_qs(parts.query):
            return url
        query = "&".join(filter(None, [parts.query, urlencode({"as": self.seat_uid})]))
        return parts._replace(query=query).geturl()

    def _is_campaign_url(self, url: str) -> bool:
        campaign_url = f"{settings.PUBLIC_URL}{settings.PATH_PREFIX}/c/{self.campaign_uid}/"
        try:
            return urljoin(campaign_url, url).startswith(campaign_url)
        except ValueError:
            # A link in user text can have a malformed host.
            return False

    def _rewrite_tag(self, match: re.Match[str]) -> str:
        tag = match[0]
        attributes = dict(_ATTRIBUTE_PATTERN.findall(tag))
        if "data-own-view" in attributes:
            return tag
        if "form" in match.groups() and self._is_campaign_get_form(attributes):
            # A browser replaces the query of a GET form's action with the form's fields.
            return tag + format_html('<input type="hidden" name="as" value="{}">', self.seat_uid)
        return _ATTRIBUTE_PATTERN.sub(self._rewrite_attribute, tag)

    def _is_campaign_get_form(self, attributes: Mapping[str, str]) -> bool:
        if "data-do" in attributes or "hx-post" in attributes or attributes.get("method") == "post":
            return False
        return self._is_campaign_url(attributes.get("action", ""))

    def _rewrite_attribute(self, match: re.Match[str]) -> str:
        name, value = match.groups()
        if name not in URL_ATTRIBUTES or not value:
            return match[0]
        return f'{name}="{html.escape(self.rewrite_url(html.unescape(value)))}"'


def build_url_rewriter(campaign_uid: str, params: Mapping[str, str]) -> UrlRewriter:
    return UrlRewriter(campaign_uid, params.get("as", ""))


def preserve_impersonation(get_response: View) -> View:
    """Middleware that rewrites the HTML and the redirects of a request that has `as`."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        seat_uid = request.GET.get("as")
        campaign_uid = request.resolver_match and request.resolver_match.kwargs.get("campaign")
        if not seat_uid or not campaign_uid:
            return response
        rewriter = UrlRewriter(campaign_uid, seat_uid)
        if "Location" in response:
            response["Location"] = rewriter.rewrite_url(response["Location"])
        is_html = response.get("Content-Type", "").startswith("text/html")
        if is_html and isinstance(response, HttpResponse):
            response.content = rewriter.rewrite_html(response.text)
        return response

    return middleware
