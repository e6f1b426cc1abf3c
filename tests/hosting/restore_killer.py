"""A script that kills `regard restore` with SIGKILL at each of its steps, and recovers the site.

It forks for each step, since starting Python would take longer than the restore. It prints one
JSON line for each step: the site's state after the recovery.
"""

import itertools
import json
import os
import shutil
import signal
import sys
import traceback
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection

MUTATION_EVENTS = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.link", "shutil.copyfile"}
REPLACED_MARKER = "replaced"


def run_in_child(function, *args):
    """Return the exit code of a forked process that calls `function`."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    try:
        function(*args)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def write_replaced_site():
    shutil.rmtree(settings.DATA_DIR / "copies", ignore_errors=True)
    (settings.DATA_DIR / "secret_key").write_text(REPLACED_MARKER)
    for directory in settings.MEDIA_ROOT.glob("*/"):
        shutil.rmtree(directory)
    (settings.MEDIA_ROOT / REPLACED_MARKER).mkdir()
    (settings.MEDIA_ROOT / REPLACED_MARKER / "map.webp").write_text(REPLACED_MARKER)
    connection.cursor().execute('UPDATE "django_session" SET session_data = %s', [REPLACED_MARKER])


def restore_until_step(backup_path, kill_step):
    from regard_site import database

    step_numbers = itertools.count(1)

    def count_step():
        if next(step_numbers) == kill_step:
            os.kill(os.getpid(), signal.SIGKILL)

    def count_mutation(event, args):
        # A relative path is one of the entries that `rmtree` deletes.
        if event not in MUTATION_EVENTS or not Path(args[0]).is_absolute():
            return
        is_redundant = event == "os.mkdir" and Path(args[0]).exists()
        is_temporary = event != "os.rename" and ".regard-partial-" in str(args[0])
        if not is_redundant and not is_temporary:
            count_step()

    def count_insert(execute, sql, *args):
        if sql.startswith('INSERT INTO "django_session" '):
            count_step()
        return execute(sql, *args)

    # The upgrade that follows a restore is the usual one, and much slower than the restore.
    database.apply_migrations = lambda: None
    sys.addaudithook(count_mutation)
    with connection.execute_wrapper(count_insert):
        call_command("restore", backup_path, overwrite=True, stdout=sys.stderr)


def recover_and_print_state():
    from regard_site.backups.switchover import recover_interrupted_restore

    recover_interrupted_restore()
    with connection.cursor() as cursor:
        cursor.execute("SELECT session_data FROM django_session")
        [(row_value,)] = cursor.fetchall()
    state = {
        "row_value": row_value,
        "key": (settings.DATA_DIR / "secret_key").read_text(),
        "uploads": sorted(path.name for path in settings.MEDIA_ROOT.rglob("*.webp")),
        "has_copy": any(settings.DATA_DIR.glob(f"copies/before-re*/uploads/{REPLACED_MARKER}/*")),
        "staged_files": [
            *map(str, settings.DATA_DIR.rglob("*.restoring*", recurse_symlinks=True)),
            *map(str, settings.DATA_DIR.glob("restore.json")),
        ],
    }
    print(json.dumps(state), flush=True)


def kill_restore_at_each_step(backup_path):
    assert run_in_child(restore_until_step, backup_path, None) == 0
    for kill_step in itertools.count(1):
        assert run_in_child(write_replaced_site) == 0
        exit_code = run_in_child(restore_until_step, backup_path, kill_step)
        assert exit_code in (0, -signal.SIGKILL)
        assert run_in_child(recover_and_print_state) == 0
        if exit_code == 0:
            return


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "regard_site.settings"
    django.setup()
    # Loaded once, before the forks.
    from django.db.migrations.loader import MigrationLoader

    import regard_site.backups.restore  # noqa: F401

    MigrationLoader(None)
    kill_restore_at_each_step(Path(sys.argv[1]))
