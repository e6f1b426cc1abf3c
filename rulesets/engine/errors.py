"""The exception that the rules raise for invalid input."""


class RulesError(Exception):
    """A rule violation, as a `code` and `params`. `rulesets.presentation` formats the message."""

    def __init__(self, code: str, **params: int | str) -> None:
        super().__init__(code)
        self.code = code
        self.params = params
