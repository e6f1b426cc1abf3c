"""The character sheet as an immutable value, independent of Django, storage and translation."""
