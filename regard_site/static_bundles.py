"""Inlines the imports of a stylesheet or a JavaScript module, without comments or indentation."""

import posixpath
import re
from collections.abc import Callable

# Returns the source of a static file, given its name.
type SourceReader = Callable[[str], str]

_CSS_IMPORT_PATTERN = re.compile(r'^@import "([\w.-]+)";$', re.MULTILINE)
_CSS_COMMENT_PATTERN = re.compile(r"/\*.*?\*/", re.DOTALL)
_JS_COMMENT_PATTERN = re.compile(r"^ *(?://[^\n]*|/\*\*.*?\*/)", re.MULTILINE | re.DOTALL)
_JS_IMPORT_PATTERN = re.compile(
    r'^import (?:(?P<names>\{(?:\s*\w+,)*\s*\w*\s*\}) from )?"(?P<path>\.[^"]+)";$', re.MULTILINE
)
_JS_EXPORT_PATTERN = re.compile(
    r"^export (?=(?:async function|function|const|class) (?P<name>\w+))", re.MULTILINE
)
# Any other import or export, a JSDoc type excepted, and top-level `await`.
_JS_UNSUPPORTED_PATTERN = re.compile(
    r"^(?:import|export|await)\b.*|(?<!\{)\bimport[(.].*", re.MULTILINE
)


class UnsupportedSyntaxError(ValueError):
    """A module would behave differently in a bundle."""


def build_bundle(name: str, read_source: SourceReader) -> str:
    inline_imports = _inline_stylesheets if name.endswith(".css") else _inline_modules
    lines = (line.strip() for line in inline_imports(name, read_source).splitlines())
    return "".join(f"{line}\n" for line in lines if line)


def _inline_stylesheets(name: str, read_source: SourceReader) -> str:
    """Only files of the same directory are inlined, so each `url()` keeps its meaning."""
    source = _CSS_COMMENT_PATTERN.sub("", read_source(name))
    return _CSS_IMPORT_PATTERN.sub(
        lambda match: _inline_stylesheets(_resolve_path(name, match[1]), read_source), source
    )


def _inline_modules(entry_name: str, read_source: SourceReader) -> str:
    """Give each module a function scope, and run them in the order that a browser would."""
    variables_by_name: dict[str, str] = {}
    statements = []

    def add_module(name: str, importer_names: tuple[str, ...]) -> str:
        """Add the module `name` after its dependencies, and return the variable of its exports."""
        if name in importer_names:
            raise UnsupportedSyntaxError(f"{name} is part of an import cycle.")
        if name in variables_by_name:
            return variables_by_name[name]

        def replace_import(match: re.Match[str]) -> str:
            variable = add_module(_resolve_path(name, match["path"]), (*importer_names, name))
            return f"const {match['names']} = {variable};" if match["names"] else ""

        source = _JS_COMMENT_PATTERN.sub("", read_source(name))
        exported_names = ", ".join(_JS_EXPORT_PATTERN.findall(source))
        body = _JS_EXPORT_PATTERN.sub("", _JS_IMPORT_PATTERN.sub(replace_import, source))
        _validate_module_body(name, body)
        variable = variables_by_name[name] = f"${len(variables_by_name)}"
        statements.append(f"const {variable} = (() => {{\n{body}\nreturn {{ {exported_names} }};")
        statements.append("})();")
        return variable

    add_module(entry_name, ())
    return "\n".join(statements)


def _validate_module_body(name: str, body: str) -> None:
    if match := _JS_UNSUPPORTED_PATTERN.search(body):
        raise UnsupportedSyntaxError(f"{name} cannot be bundled, because of {match[0]!r}.")
    # Removing comments and indentation would change such a string.
    if any(line.count("`") % 2 for line in body.splitlines()):
        raise UnsupportedSyntaxError(f"{name} has a template literal that spans lines.")


def _resolve_path(importer_name: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer_name), path))
