"""The one outbox of every channel. See docs/contributing/internals.md."""
