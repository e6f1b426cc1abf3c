"""The mapping behind every set of named declarations: commands, event types, pages and others."""

from collections.abc import Callable, Iterator, Mapping
from typing import cast


class DuplicateNameError(ValueError):
    """Two declarations in one registry have the same name."""


class Registry[Name, Value](Mapping[Name, Value]):
    """A mapping whose entries can be added but never replaced. `label` is used in errors."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._values: dict[Name, Value] = {}

    def add_entry(self, name: Name, value: Value) -> None:
        if name in self._values:
            raise DuplicateNameError(
                f"{self._label} {name!r} is already registered as {self._values[name]!r}"
            )
        self._values[name] = value

    def build_decorator[Function](self, name: Name) -> Callable[[Function], Function]:
        """Return a decorator that adds the decorated function under `name` and keeps its type.

        A type parameter cannot be bound by `Value`, so the caller's annotation must constrain it.
        """

        def register_function(function: Function) -> Function:
            self.add_entry(name, cast(Value, function))
            return function

        return register_function

    def __getitem__(self, name: Name) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[Name]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
