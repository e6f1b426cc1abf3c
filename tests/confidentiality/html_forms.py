"""Reads the commands that a page or a dialog offers."""

import html
import re
from urllib.parse import parse_qs

from tooling.harness.dom_patching import parse_html

_COMMAND_ATTRIBUTE_PATTERN = re.compile(r'data-do="([\w.]+)\??([^"]*)"')


def list_offers(page_html, command):
    """Return the preset fields of each button or form that sends `command`."""
    return [
        parse_qs(html.unescape(query), keep_blank_values=True)
        for name, query in _COMMAND_ATTRIBUTE_PATTERN.findall(page_html)
        if name == command
    ]


def read_form_fields(dialog_html, command):
    """Return what the first form or button for `command` would send, or None if there is none."""
    element = parse_html(dialog_html).select_one(f'[data-do="{command}"], [data-do^="{command}?"]')
    if element is None:
        return None
    fields = list_offers(str(element), command)[0]
    for control in element.select("input[name][type=hidden], textarea[name]"):
        fields.setdefault(control["name"], []).append(control.get("value", control.text))
    return fields
