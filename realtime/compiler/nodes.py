"""Compiles the tags of a template. Each compiler mirrors the `render` method of its node class."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from django.template import Engine, NodeList, Template, base, defaulttags, library, loader_tags
from django.templatetags import i18n, static
from django.urls import reverse
from django.utils import translation
from django.utils.safestring import mark_safe

from campaigns.bounded_cache import MEGABYTE, cache_by_size
from realtime.compiler.expressions import (
    Evaluator,
    Scope,
    build_context,
    compile_condition,
    compile_expression,
    compile_expressions,
    is_constant,
    render_value,
)

# Constant HTML, a function that renders it, or None if only Django can render the node.
type CompiledNode = str | Evaluator[str] | None

# In a scope: the blocks of the extending templates by name, most derived first.
_BLOCK_OVERRIDES = "_block_overrides"


@cache
def compile_template(name: str, language: str) -> Evaluator[str]:
    """Return a function that renders the template `name`. Call it with `language` active."""
    return _compile_parsed_template(Engine.get_default().get_template(name), language)


@cache
def _compile_parsed_template(template: Template, language: str) -> Evaluator[str]:
    with translation.override(language):
        return _compile_nodes(template.nodelist, language)


def _compile_nodes(nodes: Iterable[base.Node], language: str) -> Evaluator[str]:
    format_string = ""
    renderers = []
    for node in nodes:
        compile_node = _NODE_COMPILERS.get(type(node))
        compiled_node = compile_node(node, language) if compile_node else None
        if isinstance(compiled_node, str):
            format_string += compiled_node.replace("%", "%%")
        else:
            format_string += "%s"
            renderers.append(compiled_node or _delegate_to_django(node))
    if not renderers:
        html = format_string % ()
        return lambda scope: html
    if format_string == "%s":
        return renderers[0]
    return lambda scope: format_string % (*[render(scope) for render in renderers],)


def _delegate_to_django(node: base.Node) -> Evaluator[str]:
    """The context wraps `scope` itself, so a tag with `as name` assigns to it."""
    template = Template("")
    template.nodelist = NodeList([node])
    return lambda scope: template.render(build_context(scope))


def _compile_variable(node: Any, language: str) -> CompiledNode:
    evaluate = compile_expression(node.filter_expression)
    return lambda scope: render_value(evaluate(scope))


def _compile_if(node: Any, language: str) -> CompiledNode:
    branches = [
        (condition and compile_condition(condition), _compile_nodes(nodes, language))
        for condition, nodes in node.conditions_nodelists
    ]

    def render_if(scope: Scope) -> str:
        for is_true, render_branch in branches:
            if is_true is None or is_true(scope):
                return render_branch(scope)
        return ""

    return render_if


def _compile_for(node: Any, language: str) -> CompiledNode:
    evaluate_items = compile_expression(node.sequence, missing_value=None)
    render_item = _compile_nodes(node.nodelist_loop, language)
    render_empty = _compile_nodes(node.nodelist_empty, language)
    names = node.loopvars

    def render_for(scope: Scope) -> str:
        iterable = evaluate_items(scope)
        items = [] if iterable is None else list(iterable)
        if not items:
            return render_empty(scope)
        if node.is_reversed:
            items.reverse()
        item_count = len(items)
        loop = {"parentloop": scope.get("forloop", {}), "length": item_count}
        loop_scope = {**scope, "forloop": loop}
        parts = []
        for index, item in enumerate(items):
            loop["counter0"], loop["revcounter"] = index, item_count - index
            loop["counter"], loop["revcounter0"] = index + 1, item_count - index - 1
            loop["first"], loop["last"] = index == 0, index == item_count - 1
            if len(names) == 1:
                loop_scope[names[0]] = item
                parts.append(render_item(loop_scope))
            else:
                parts.append(render_item(loop_scope | dict(zip(names, item, strict=True))))
        return "".join(parts)

    return render_for


def _compile_with(node: Any, language: str) -> CompiledNode:
    evaluate_values = compile_expressions(node.extra_context)
    render_body = _compile_nodes(node.nodelist, language)
    return lambda scope: render_body(scope | evaluate_values(scope))


def _compile_include(node: Any, language: str) -> CompiledNode:
    if node.isolated_context:
        return None
    evaluate_name = compile_expression(node.template)
    evaluate_values = compile_expressions(node.extra_context)

    def render_include(scope: Scope) -> str:
        return compile_template(evaluate_name(scope), language)(scope | evaluate_values(scope))

    return render_include


def _compile_partial(node: Any, language: str) -> CompiledNode:
    partial = node.partial_mapping[node.partial_name]
    # Compiled on first use, because a partial can be recursive.
    return lambda scope: _compile_parsed_template(partial, language)(scope)


def _compile_partial_definition(node: Any, language: str) -> CompiledNode:
    return _compile_nodes(node.nodelist, language) if node.inline else ""


def _compile_extends(node: Any, language: str) -> CompiledNode:
    evaluate_name = compile_expression(node.parent_name)

    def render_parent(scope: Scope) -> str:
        overrides = dict(scope.get(_BLOCK_OVERRIDES, {}))
        for name, block in node.blocks.items():
            overrides[name] = (*overrides.get(name, ()), block)
        return compile_template(evaluate_name(scope), language)(
            scope | {_BLOCK_OVERRIDES: overrides}
        )

    return render_parent


def _compile_block(node: Any, language: str) -> CompiledNode:
    def render_first(scope: Scope, blocks: tuple[Any, ...]) -> str:
        if not blocks:
            return ""
        block_variable = {"super": lambda: mark_safe(render_first(scope, blocks[1:]))}
        return _compile_parsed_template(blocks[0], language)(scope | {"block": block_variable})

    def render_block(scope: Scope) -> str:
        blocks = scope.get(_BLOCK_OVERRIDES, {}).get(node.name, ())
        return render_first(scope, blocks if node in blocks else (*blocks, node))

    return render_block


def _compile_filter_tag(node: Any, language: str) -> CompiledNode:
    render_body = _compile_nodes(node.nodelist, language)
    apply_filters = compile_expression(node.filter_expr)
    return lambda scope: apply_filters(scope | {"var": mark_safe(render_body(scope))})


def _compile_static(node: Any, language: str) -> CompiledNode:
    return _delegate_to_django(node)({}) if is_constant(node.path) and not node.varname else None


def _compile_url(node: Any, language: str) -> CompiledNode:
    if node.asvar or node.kwargs:
        return None
    evaluators = list(map(compile_expression, [node.view_name, *node.args]))
    return lambda scope: _render_url(*[str(evaluate(scope)) for evaluate in evaluators])


@cache_by_size(4 * MEGABYTE)
def _render_url(name: str, *arguments: str) -> str:
    return render_value(reverse(name, args=arguments))


def _compile_tag_call(node: Any) -> Evaluator:
    evaluators = list(map(compile_expression, node.args))
    evaluate_options = compile_expressions(node.kwargs)
    function = node.func
    return lambda scope: function(*[each(scope) for each in evaluators], **evaluate_options(scope))


def _compile_simple_tag(node: Any, language: str) -> CompiledNode:
    if node.takes_context or node.target_var:
        return None
    call_tag = _compile_tag_call(node)
    if all(map(is_constant, [*node.args, *node.kwargs.values()])):
        return render_value(call_tag({}))
    return lambda scope: render_value(call_tag(scope))


def _compile_inclusion_tag(node: Any, language: str) -> CompiledNode:
    if node.takes_context:
        return None
    call_tag = _compile_tag_call(node)
    return lambda scope: compile_template(node.filename, language)({**call_tag(scope)})


def _compile_translate(node: Any, language: str) -> CompiledNode:
    expressions = filter(None, [node.filter_expression, node.message_context])
    if node.asvar or not all(map(is_constant, expressions)):
        return None
    return _delegate_to_django(node)({})


def _compile_block_translate(node: Any, language: str) -> CompiledNode:
    if node.asvar or node.message_context:
        return None
    evaluate_values = compile_expressions(node.extra_context)
    singular, singular_names = node.render_token_list(node.singular)
    plural, plural_names = node.render_token_list(node.plural)
    names = {*singular_names, *plural_names}
    translated_singular = translation.gettext(singular)
    evaluate_count = node.counter and compile_expression(node.counter)

    def render_block_translate(scope: Scope) -> str:
        scope = scope | evaluate_values(scope)
        message = translated_singular
        if evaluate_count:
            count = scope[node.countervar] = evaluate_count(scope)
            message = translation.ngettext(singular, plural, count)
        return message % {name: render_value(scope.get(name, "")) for name in names}

    return render_block_translate


_NODE_COMPILERS: dict[type, Callable[[Any, str], CompiledNode]] = {
    base.TextNode: lambda node, language: node.s,
    base.VariableNode: _compile_variable,
    defaulttags.LoadNode: lambda node, language: "",
    defaulttags.IfNode: _compile_if,
    defaulttags.ForNode: _compile_for,
    defaulttags.WithNode: _compile_with,
    defaulttags.PartialNode: _compile_partial,
    defaulttags.PartialDefNode: _compile_partial_definition,
    defaulttags.FilterNode: _compile_filter_tag,
    defaulttags.URLNode: _compile_url,
    static.StaticNode: _compile_static,
    loader_tags.ExtendsNode: _compile_extends,
    loader_tags.BlockNode: _compile_block,
    loader_tags.IncludeNode: _compile_include,
    library.SimpleNode: _compile_simple_tag,
    library.InclusionNode: _compile_inclusion_tag,
    i18n.TranslateNode: _compile_translate,
    i18n.BlockTranslateNode: _compile_block_translate,
}
