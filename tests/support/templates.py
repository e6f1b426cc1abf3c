from django.template import Engine

from realtime.compiler.expressions import build_context


def load_django_template(name, language):
    """The reference implementation of `compile_template`."""
    template = Engine.get_default().get_template(name)
    return lambda scope: template.render(build_context(scope))
