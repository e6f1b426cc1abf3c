"""REGARD_URL may have a path, so no source file may write a URL path from the root."""

import ast
import re
from pathlib import Path

import pytest
from django.conf import settings
from django.urls import URLResolver

from campaigns.markdown import render_markdown
from regard_site.urls import site_patterns

ROOT = Path(__file__).parents[2]
# In markup, styles and scripts, a URL follows one of these, whatever its first segment.
URL_CONTEXT = (
    r"""\b(?:href|src|srcset|action|formaction|poster|hx-[\w-]+|data-[\w-]*url)\s*=\s*["'`]"""
    r"""|\b(?:url|fetch|URL|address|assign|register|redirect|open|import)\(\s*["'`]?"""
    r"""|\b(?:from|import|location\s*=)\s*["'`]"""
)
# Python functions whose first argument is a URL.
REDIRECT_NAME_PATTERN = re.compile("redirect", re.IGNORECASE)


def list_routes(patterns):
    """Yield the outermost non-empty route of each entry of `patterns`."""
    for entry in patterns:
        if isinstance(entry, URLResolver) and not str(entry.pattern):
            yield from list_routes(entry.url_patterns)
        else:
            yield str(entry.pattern)


def build_root_path_pattern():
    """Match a path in a URL's context, or a string that starts with one of the site's routes."""
    segments = {route.partition("/")[0] for route in list_routes(site_patterns)} | {"static"}
    alternatives = "|".join(re.escape(segment) for segment in segments if segment)
    return re.compile(rf"""(?:{URL_CONTEXT})/(?![/*])|(?:^|["'`}}])/(?:{alternatives})(?![\w.-])""")


ROOT_PATH_PATTERN = build_root_path_pattern()


def find_markup_paths(source):
    source = re.sub(r"(?m)^\s*(//|/?\*|\{#).*", "", source)
    return [match[0] for match in ROOT_PATH_PATTERN.finditer(source)]


def find_python_paths(source):
    nodes = list(ast.walk(ast.parse(source)))
    exempt_nodes = {node.value for node in nodes if isinstance(node, ast.Expr)}
    paths = []
    for node in nodes:
        match node:
            case ast.JoinedStr() if "PATH_PREFIX}/" in ast.unparse(node):
                exempt_nodes.update(node.values)
            case ast.Call(func, [ast.Constant("/"), *_]):
                if REDIRECT_NAME_PATTERN.search(ast.unparse(func)):
                    paths.append("/")
            case ast.Constant(str(text)) if node not in exempt_nodes:
                paths += [text] if ROOT_PATH_PATTERN.search(text) else []
    return paths


def list_source_paths():
    for name in ("templates", "static"):
        for path in (ROOT / name).rglob("*"):
            if path.suffix in {".html", ".js", ".css", ".json", ".txt"}:
                yield from [] if "vendor" in path.parts else [path]
    for app in settings.INSTALLED_APPS:
        yield from (ROOT / app).rglob("*.py")


def test_source_files_have_no_root_relative_path():
    found = set()
    for path in list_source_paths():
        find_paths = find_python_paths if path.suffix == ".py" else find_markup_paths
        found |= {(str(path.relative_to(ROOT)), text) for text in find_paths(path.read_text())}

    assert found == {
        # It recognizes the paths that lack the prefix.
        ("campaigns/markdown/rendering.py", "/c/[a-z0-9]{10}/"),
        # A slash command, which has the name of a route.
        ("templates/chat/composer.html", "'/try"),
        # A request to the server's own port, which adds the prefix.
        ("regard_site/health_probe.py", "/healthz"),
        # A path on Discord's host.
        ("notifications/webhook_urls.py", r"/api(?:/v\d+)?/webhooks/(\d+/[\w-]+)/?"),
    }


@pytest.mark.parametrize(
    ("find_paths", "source"),
    [
        (find_markup_paths, '<a href="/">'),
        (find_markup_paths, '<form hx-post="/new-route/">'),
        (find_markup_paths, '<p data-target="/inbox/">'),
        (find_markup_paths, "a { background: url(/image.png); }"),
        (find_markup_paths, "await fetch(`/new-route/${uid}`);"),
        (find_markup_paths, "const url = `${location.origin}/c/${uid}/`;"),
        (find_markup_paths, 'location.href = "/";'),
        (find_python_paths, 'redirect("/")'),
        (find_python_paths, 'url = f"{settings.PUBLIC_URL}/join/{token}/"'),
        (find_python_paths, """format_html('<img src="/{}">', name)"""),
    ],
)
def test_scanner_finds_root_relative_path(find_paths, source):
    assert find_paths(source)


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("/c/abcdefghij/journal/", "/regard/c/abcdefghij/journal/"),
        ("/regard/c/abcdefghij/journal/", "/regard/c/abcdefghij/journal/"),
        ("/wiki/", "/wiki/"),
    ],
)
def test_render_markdown_adds_path_prefix_to_campaign_links_only(settings, href, expected):
    settings.PATH_PREFIX = "/regard"
    assert f'href="{expected}"' in render_markdown(f"[Link]({href})", "abcdefghij")
