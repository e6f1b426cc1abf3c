"""Array parameters for `compile_query`: the SQL of an `__in` lookup is the same for any length."""

import json
from collections.abc import Iterable
from typing import Any

from django.db.models import Func, TextField


def encode_array(values: Iterable[int | str]) -> str:
    """Encode `values` as one query argument, for `TextArray` or `IntegerArray` to expand."""
    return json.dumps(list(values))


class TextArray(Func):
    """Expands the result of `encode_array` to rows, as the right-hand side of an `__in` lookup."""

    element_type = "text"
    output_field = TextField()
    template = "(SELECT value FROM json_each(%(expressions)s))"

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        template = "(SELECT unnest(translate(%(expressions)s, '[]', '{}')::%(element_type)s[]))"
        return self.as_sql(compiler, connection, template=template, element_type=self.element_type)


class IntegerArray(TextArray):
    element_type = "bigint"
