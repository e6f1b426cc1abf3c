import gzip

import pytest

from regard_site.static_bundles import UnsupportedSyntaxError, build_bundle
from regard_site.static_files import BUNDLE_NAMES, read_static_source

# With the HTML of a usual campaign, the table's first load stays under 150 KB.
MAX_COMPRESSED_BYTES = 60_000


def test_stylesheet_bundle_inlines_imports_in_order_without_comments():
    sources = {
        "css/all.css": '/* All. */\n@import "b.css";\n@import "a.css";\n',
        "css/a.css": 'a { background: url("../a.svg"); }\n',
        "css/b.css": "/* Two\n   lines. */\nb {\n  color: red;\n}\n",
    }
    bundle = build_bundle("css/all.css", sources.__getitem__)
    assert bundle == 'b {\ncolor: red;\n}\na { background: url("../a.svg"); }\n'


def test_module_bundle_runs_shared_dependency_once_before_its_importers():
    sources = {
        "js/main.js": 'import "./a/first.js";\nimport {\n  url,\n} from "./shared.js";\nmain(url);',
        "js/a/first.js": '// A comment.\nimport { url } from "../shared.js";\nfirst(url);',
        "js/shared.js": '/**\n * A comment.\n */\nexport const url = "https://example.org";',
    }
    assert build_bundle("js/main.js", sources.__getitem__).replace("\n", " ") == (
        'const $0 = (() => { const url = "https://example.org"; return { url }; })(); '
        "const $1 = (() => { const { url } = $0; first(url); return {  }; })(); "
        "const $2 = (() => { const { url, } = $0; main(url); return {  }; })(); "
    )


@pytest.mark.parametrize(
    "source",
    [
        "export let count = 0;",
        "export default 1;",
        'import { a as b } from "./other.js";',
        'import * as other from "./other.js";',
        'import "./main.js";',
        'const load = () => import("./other.js");',
        "const url = import.meta.url;",
        "await start();",
        "const text = `a\n  b`;",
    ],
)
def test_module_bundle_rejects_syntax_whose_meaning_would_change(source):
    sources = {"main.js": source, "other.js": "export const a = 1;"}
    with pytest.raises(UnsupportedSyntaxError, match=r"main\.js"):
        build_bundle("main.js", sources.__getitem__)


def test_bundles_stay_within_first_load_budget():
    bundles = (build_bundle(name, read_static_source).encode() for name in BUNDLE_NAMES)
    assert sum(len(gzip.compress(bundle)) for bundle in bundles) <= MAX_COMPRESSED_BYTES
