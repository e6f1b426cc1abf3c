"""Renders whole pages and forms with compiled templates."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.template import Engine
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from realtime.compiler.nodes import compile_template


def render_template(
    name: str, variables: Mapping[str, Any], request: HttpRequest | None = None
) -> SafeString:
    """Like `render_to_string`, except that numbers and dates are not localized."""
    scope: dict[str, Any] = {}
    if request:
        for processor in Engine.get_default().template_context_processors:
            scope |= processor(request)
    scope.update(variables)
    return mark_safe(compile_template(name, get_language() or settings.LANGUAGE_CODE)(scope))


class CompiledFormRenderer(TemplatesSetting):
    def render(
        self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None
    ) -> str:
        return render_template(template_name, context, request).strip()
