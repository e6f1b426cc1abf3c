from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns.components.base import Component, Slot
from realtime.diffing import diff_slots
from realtime.rendering import Renderer, render_slot
from tooling.harness.dom_patching import apply_changes, parse_html

TEMPLATE = '<li id="{{ id }}">{{ text }}<ul id="{{ inner.id }}">{{ inner }}</ul></li>'

RENDERER = Renderer("c", "en")


@dataclass(frozen=True)
class Node(Component):
    template = "node.html"
    text: str
    inner: Slot


@pytest.fixture(autouse=True)
def node_template(settings):
    loader = ("django.template.loaders.locmem.Loader", {"node.html": TEMPLATE})
    settings.TEMPLATES = [
        {**settings.TEMPLATES[0], "APP_DIRS": False, "OPTIONS": {"loaders": [loader]}}
    ]


@st.composite
def generate_slots(draw, id="root", depth=2):
    names = draw(st.lists(st.sampled_from("abcd"), unique=True)) if depth else []
    texts = st.sampled_from(["", "rain", "<!--slot root-->"])
    nodes = (
        Node(id + name, draw(texts), draw(generate_slots(f"{id}{name}-", depth - 1)))
        for name in names
    )
    return Slot(id, tuple(nodes))


@settings(
    derandomize=True,
    max_examples=60,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(generate_slots(), generate_slots())
def test_diff_slots_transforms_old_tree_into_new(before, after):
    page = parse_html(f'<ul id="root">{render_slot(before, "c")}</ul>')

    apply_changes(page, diff_slots(RENDERER, before, after))

    assert str(page) == str(parse_html(f'<ul id="root">{render_slot(after, "c")}</ul>'))


def test_diff_slots_rerenders_only_changed_child():
    def build_tree(text):
        return Slot(
            "root", (Node("outer", "kept", Slot("in", (Node("x", text, Slot("x-", ())),))),)
        )

    assert [change[:3] for change in diff_slots(RENDERER, build_tree("a"), build_tree("b"))] == [
        ("put", "in", "x")
    ]
