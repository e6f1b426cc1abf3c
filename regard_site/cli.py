"""The `regard` command: a wrapper for Django's management commands."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from campaigns.worker_pool import shut_down_workers
from regard_site.data_dir import create_data_dir

OVERRIDDEN_DJANGO_COMMANDS = {"flush", "migrate"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "regard_site.settings")
    try:
        # Imported here, since loading the settings can raise ImproperlyConfigured.
        from regard_site.settings.environment import reject_misspelled_variables

        django.setup()
        reject_misspelled_variables()
        run_command(*sys.argv[1:])
    except ImproperlyConfigured as error:
        sys.exit(f"regard: {error}")
    finally:
        shut_down_workers()


def run_command(command_name: str = "help", *arguments: str) -> None:
    if command_name in ("help", "--help", "-h"):
        return run_command(arguments[0], "--help") if arguments else print(format_usage())
    module_name = command_name.replace("-", "_")
    if module_name not in get_commands():
        sys.exit(f"regard: there is no command {command_name!r}.\n\n{format_usage()}")
    if module_name not in get_project_commands():
        # Project commands create the data directory; Django's, such as `migrate`, do not.
        create_data_dir()
    return execute_from_command_line(["regard", module_name, *arguments])


def get_project_commands() -> dict[str, str]:
    return {
        name: app
        for name, app in get_commands().items()
        if not app.startswith("django") and name not in OVERRIDDEN_DJANGO_COMMANDS
    }


def format_usage() -> str:
    lines = [
        f"  {name.replace('_', '-'):<16}{load_command_class(app, name).help}"
        for name, app in sorted(get_project_commands().items())
    ]
    footer = "`regard COMMAND --help` gives a command's options."
    return "\n".join(["Usage: regard COMMAND [options]", "", *lines, "", footer])
