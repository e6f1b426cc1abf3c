"""The HTTP API: tokens, and JSON endpoints over the commands and selectors of the other apps."""
