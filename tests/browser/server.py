"""Runs the real server with dice that tests can preset. The product has no such feature."""

import os
import sys
from pathlib import Path

import django
from django.core.management import call_command

os.environ["DJANGO_SETTINGS_MODULE"] = "regard_site.settings"
django.setup()

from rulesets import dice  # noqa: E402

PRESET_DICE_PATH = Path(os.environ["REGARD_DATA_DIR"]) / "loaded-dice"
throw_random_die = dice.throw_die


def throw_preset_die(sides):
    face, *remaining_faces = (
        PRESET_DICE_PATH.read_text().split() if PRESET_DICE_PATH.exists() else []
    ) or [throw_random_die(sides)]
    PRESET_DICE_PATH.write_text(" ".join(remaining_faces))
    return int(face)


if __name__ == "__main__":
    dice.throw_die = throw_preset_die
    call_command("serve", *sys.argv[1:])
