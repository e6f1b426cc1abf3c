"""Sends digests of unread notifications by e-mail. See docs/notifications.md."""
