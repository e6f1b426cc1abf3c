"""Compiles a Django template to a tree of closures, once for each language.

Django parses the template, and renders any tag that has no compiler here. The closures produce the
same HTML several times faster, because they resolve translations and constant tags ahead of time,
and read their variables from one dictionary.
"""

from realtime.compiler.backend import render_template
from realtime.compiler.nodes import compile_template

__all__ = ["compile_template", "render_template"]
