import tomllib
from pathlib import Path

from django.apps import apps

PYPROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
LAYERS = PYPROJECT["tool"]["importlinter"]["contracts"][0]["layers"]


def test_foreign_keys_reference_same_or_lower_layer():
    foreign_keys = [
        field
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.fields
        if field.is_relation and model._meta.app_label in LAYERS
    ]
    assert foreign_keys
    for foreign_key in foreign_keys:
        source, target = (
            foreign_key.model._meta.app_label,
            foreign_key.related_model._meta.app_label,
        )
        assert LAYERS.index(source) <= LAYERS.index(target), (
            f"{foreign_key} references a higher layer"
        )
