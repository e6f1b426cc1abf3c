from django.dispatch import Signal

# An ended session was resumed, inside a command transaction. Arguments: `context`, `session_uid`.
session_resumed = Signal()
