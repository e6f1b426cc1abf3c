"""Compiles the variables, filters and conditions of a template."""

from collections.abc import Callable
from copy import copy
from html import escape
from types import SimpleNamespace
from typing import Any

from django.template import Context, Variable, VariableDoesNotExist
from django.template.base import render_value_in_context
from django.utils.safestring import SafeData, SafeString, mark_safe

from campaigns.components.base import Slot

type Scope = dict[str, Any]
type Evaluator[T = Any] = Callable[[Scope], T]

_BUILTINS = {"True": True, "False": False, "None": None}
_MISSING: Any = object()


def build_context(scope: Scope) -> Context:
    """Localizing numbers is slow, and would corrupt those used in attributes."""
    context = Context(scope, use_l10n=False)
    if "request" in scope:
        # `{% querystring %}` reads this attribute of a `RequestContext`.
        context.request = scope["request"]  # type: ignore[attr-defined]
    return context


_EMPTY_CONTEXT = build_context({})


def render_value(value: object) -> str:
    """Return the escaped HTML of `value`."""
    if type(value) is str:
        return escape(value)
    if type(value) is SafeString:
        return value
    if type(value) in (int, Slot):
        return str(value)
    return render_value_in_context(value, _EMPTY_CONTEXT)


def is_constant(expression: Any) -> bool:
    """Return whether the value of a `FilterExpression` depends only on the language."""
    return not expression.filters and not (expression.is_var and expression.var.lookups)


def compile_expression(expression: Any, missing_value: object = "") -> Evaluator:
    """Compile a `FilterExpression`. An undefined variable evaluates to `missing_value`."""
    if expression.is_var:
        evaluate = _compile_variable(expression.var, missing_value)
    else:
        evaluate = _compile_constant(expression.var)
    for function, arguments in expression.filters:
        if getattr(function, "expects_localtime", False):
            ignore_failures = missing_value is None
            return lambda scope: expression.resolve(build_context(scope), ignore_failures)
        evaluate = _compile_filter(evaluate, function, arguments)
    return evaluate


def compile_expressions(expressions: dict[str, Any]) -> Evaluator[Scope]:
    evaluators = [(name, compile_expression(each)) for name, each in expressions.items()]
    return lambda scope: {name: evaluate(scope) for name, evaluate in evaluators}


def compile_condition(condition: Any) -> Evaluator:
    """Compile the condition of an `{% if %}`. Django's operators evaluate the compiled operands."""
    if condition.id == "literal":
        return compile_expression(condition.value, missing_value=None)
    operator = copy(condition)
    operator.first = SimpleNamespace(eval=compile_condition(condition.first))
    if condition.second:
        operator.second = SimpleNamespace(eval=compile_condition(condition.second))
    evaluate: Evaluator = operator.eval
    return evaluate


def _compile_constant(value: object) -> Evaluator:
    return lambda scope: value


def _compile_variable(variable: Variable, missing_value: object) -> Evaluator:
    """Handle plain attributes and dictionary keys, and leave any other lookup to Django."""
    if not variable.lookups:
        return _compile_constant(variable.resolve({}))
    root_name, *member_names = variable.lookups
    if root_name in _BUILTINS:
        return _compile_constant(_BUILTINS[root_name])

    def resolve_with_django(scope: Scope) -> Any:
        try:
            return variable.resolve(build_context(scope))
        except VariableDoesNotExist:
            return missing_value

    def resolve_name(scope: Scope) -> Any:
        value = scope.get(root_name, missing_value)
        return resolve_with_django(scope) if callable(value) else value

    def resolve_members(scope: Scope) -> Any:
        value = scope.get(root_name)
        for name in member_names:
            if value is None:
                return missing_value
            if type(value) is dict and not hasattr(dict, name):
                value = value.get(name, _MISSING)
                if value is _MISSING and not name.isdigit():
                    return missing_value
            elif isinstance(value, tuple) or not hasattr(value, "__getitem__"):
                value = getattr(value, name, _MISSING)
            else:
                value = _MISSING
            if value is _MISSING or callable(value):
                return resolve_with_django(scope)
        return value

    return resolve_members if member_names else resolve_name


def _compile_filter(
    evaluate_input: Evaluator, function: Callable[..., Any], arguments: list[tuple[bool, Any]]
) -> Evaluator:
    argument_evaluators = [
        _compile_variable(argument, "") if is_variable else _compile_constant(mark_safe(argument))
        for is_variable, argument in arguments
    ]
    options = {"autoescape": True} if getattr(function, "needs_autoescape", False) else {}
    preserves_safety = getattr(function, "is_safe", False)

    def apply_filter(scope: Scope) -> Any:
        value = evaluate_input(scope)
        result = function(value, *[evaluate(scope) for evaluate in argument_evaluators], **options)
        return mark_safe(result) if preserves_safety and isinstance(value, SafeData) else result

    return apply_filter
