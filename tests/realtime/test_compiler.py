from collections import Counter
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.utils import translation
from django.utils.safestring import mark_safe

from campaigns.visibility.quotes import NAME_MASK
from realtime.compiler import compile_template
from rulesets.engine import Reading
from tests.support.templates import load_django_template

MARKUP = "<b title='x'>\"100%s\" & more</b>"
SCOPE = {
    "text": MARKUP,
    "safe": mark_safe(MARKUP),
    "mask": NAME_MASK,
    "count": 1234,
    "nothing": None,
    "at": datetime(2026, 1, 2, 3, 4, tzinfo=UTC),
    "pairs": (("a", MARKUP), ("b", 2.5)),
    "mapping": {"key": MARKUP, "items": "shadowed", 0: "zero"},
    "counter": Counter("aab"),
    "row": SimpleNamespace(name=MARKUP, parent=None, get_name=lambda: MARKUP),
    "function": lambda: MARKUP,
    "reading": Reading(),
    "template_name": "inner.html",
}
SOURCES = [
    "100% {{ text }} {{ safe }} {{ mask }} {{ count }} {{ nothing }} {{ at }} {{ True }}",
    "{{ undefined }}|{{ undefined.name }}|{{ row.undefined }}|{{ row.parent.name }}|{{ items }}",
    "{{ row.name }} {{ row.get_name }} {{ function }} {{ pairs.0.1 }} {{ text.upper }}",
    "{{ mapping.key }} {{ mapping.items }} {{ mapping.0 }} {{ mapping.undefined }} {{ counter.z }}",
    '{{ text|lower }} {{ safe|lower }} {{ safe|upper }} {{ nothing|default:"<i>" }} {{ "<" }}',
    '{{ undefined|default:text }} {{ pairs.0|join:"<br>" }} {{ text|linebreaksbr }} {{ at|date }}',
    "{% if undefined is None %}a{% endif %}",
    "{% if not count %}b{% elif text %}c{% else %}d{% endif %}",
    '{% if count > nothing or "a" in pairs.0 and not row.parent %}a{% else %}b{% endif %}',
    "{% for key, value in pairs reversed %}{{ forloop.counter }}{{ value }}{% endfor %}{{ key }}",
    "{% for pair in pairs %}{% for text in pair %}{{ forloop.parentloop.first }}{{ forloop.last }}"
    "{{ forloop.revcounter0 }}{% endfor %}{{ text }}{% endfor %}",
    "{% for item in undefined %}a{% empty %}b{% endfor %}",
    "{% for pair in pairs %}{% ifchanged count %}a{% endifchanged %}{% endfor %}",
    "{% with text=count %}{{ text }}{% endwith %}{{ text }}",
    '{% include template_name with text=count %}{% include "inner.html" only %}{{ url }}',
    "{% partialdef part inline %}{{ text }}{% endpartialdef %}{% partial part %}",
    '{% url "table" "abc" as url %}{{ url }} {% url "rules" %}',
    '{% url "table" count %} {% load static %}{% static "icons.svg" %}',
    "{% filter lower|default:text %}A{{ safe }}{% endfilter %}",
    '{% extends "parent.html" %}{% block inner %}{{ text }}{{ block.super }}{% endblock %}',
    '{% extends "parent.html" %}{% block outer %}[{{ block.super }}]{% endblock %}ignored',
    '{% load live %}{% do "bet.add" wording=text %} {% icon "add" %} {% view label=_("Bets") %}',
    "{% load live %}{% encode_base title=text as base %}{{ base }}",
    "{% load readings %}{% render_reading_terms reading %}",
    '{% translate "Bet" context "verb" %} {% translate "Odds" as label %}{{ label }}',
    "{% blocktranslate with name=text %}Join as {{ name }}{% endblocktranslate %}",
    "{% blocktranslate count dice=count %}{{ dice }} die{% plural %}{{ dice }} dice"
    "{% endblocktranslate %}",
]


@pytest.fixture(autouse=True)
def templates(settings):
    sources = {f"{index}.html": source for index, source in enumerate(SOURCES)}
    sources["inner.html"] = '{% url "rules" as url %}{{ text }}{{ count }}'
    sources["parent.html"] = (
        '{% extends "root.html" %}{% block outer %}<a>{{ block.super }}'
        "{% block inner %}<b>{{ block.super }}{% endblock %}{% endblock %}"
    )
    sources["root.html"] = "{% block outer %}<c>{% endblock %}{% block last %}<d>{% endblock %}"
    loader = ("django.template.loaders.locmem.Loader", sources)
    loaders = [loader, "django.template.loaders.filesystem.Loader"]
    options = {"loaders": loaders, "builtins": ["django.templatetags.i18n"]}
    settings.TEMPLATES = [{**settings.TEMPLATES[0], "APP_DIRS": False, "OPTIONS": options}]


@pytest.mark.parametrize("index", range(len(SOURCES)))
def test_compile_template_renders_same_html_as_django(index):
    name = f"{index}.html"
    for language in ("en", "fr"):
        with translation.override(language):
            expected_html = load_django_template(name, language)({**SCOPE})

            assert compile_template(name, language)({**SCOPE}) == expected_html
