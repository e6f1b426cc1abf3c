import tomllib
from pathlib import Path

from django.apps import apps

ROOT = Path(__file__).resolve().parents[2]


def test_wheel_packages_include_every_project_app():
    configuration = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = configuration["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    app_paths = [Path(app.path).resolve() for app in apps.get_app_configs()]
    project_apps = {path.name for path in app_paths if path.parent == ROOT}
    assert "campaigns" in project_apps
    assert project_apps <= set(packages)
