"""Django's settings. Importing them writes nothing: some commands need no data directory."""

from regard_site.settings.application import *  # noqa: F403
from regard_site.settings.email import *  # noqa: F403
from regard_site.settings.security import *  # noqa: F403
from regard_site.settings.storage import *  # noqa: F403
