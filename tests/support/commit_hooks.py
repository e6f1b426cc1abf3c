"""Runs `on_commit` hooks in tests whose enclosing transaction never commits."""

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.transaction import Atomic


def install_commit_hook_runner(monkeypatch):
    """Run hooks when production would: after the outermost `atomic`, or at once outside any."""
    for owner, method_name in ((Atomic, "__exit__"), (BaseDatabaseWrapper, "on_commit")):
        monkeypatch.setattr(owner, method_name, _add_hook_runner(getattr(owner, method_name)))


def _add_hook_runner(method):
    def call_and_run_hooks(*args, **kwargs):
        method(*args, **kwargs)
        # With real transactions, no block comes from the test case, and Django runs the hooks.
        if connection.atomic_blocks and connection.atomic_blocks[-1]._from_testcase:
            hooks, connection.run_on_commit = connection.run_on_commit, []
            for _savepoint_ids, hook, _is_robust in hooks:
                hook()

    return call_and_run_hooks
