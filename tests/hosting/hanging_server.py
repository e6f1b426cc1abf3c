"""`regard`, in which a request to /healthz?hang=NAME starts work that never ends."""

import os
import re
import threading
from pathlib import Path

import django


def hang_thread(name):
    Path(f"{name}.pid").write_text(str(os.getpid()))
    threading.Event().wait()


def hang_with_gil(name):
    Path(f"{name}.pid").write_text(str(os.getpid()))
    re.match(r"(a+)+$", "a" * 34 + "b")


def install_hanging_view():
    from campaigns.worker_pool import Lane, run_job
    from realtime import executors
    from regard_site.views import health

    check_health = health.check_health

    def hang_or_check_health(request):
        match name := request.GET.get("hang"):
            case "request":
                hang_thread(name)
            case "command":
                executors.submit_job("campaign", hang_thread, name)
            case "job":
                run_job(Lane.LONG, hang_with_gil, name)
        return check_health(request)

    health.check_health = hang_or_check_health


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "regard_site.settings"
    django.setup()
    install_hanging_view()
    from regard_site.cli import main

    main()
