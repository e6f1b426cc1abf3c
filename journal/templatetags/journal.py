from django import template

from journal.rendering import render_journal_text

register = template.Library()
register.simple_tag(render_journal_text)
