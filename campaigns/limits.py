from datetime import timedelta

DELETION_GRACE_PERIOD = timedelta(days=30)
