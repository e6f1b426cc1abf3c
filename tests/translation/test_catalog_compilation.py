import gettext
import os

from tooling.catalogues import compile_catalogues


def test_catalog_is_recompiled_when_source_mtime_decreases(tmp_path):
    source = tmp_path / "fr/LC_MESSAGES/django.po"
    source.parent.mkdir(parents=True)
    for mtime, translation in [(2000, "Dé"), (1000, "Pari")]:
        source.write_text(f'msgid "Bet"\nmsgstr "{translation}"\n', encoding="utf-8")
        os.utime(source, (mtime, mtime))
        [compiled] = compile_catalogues(tmp_path)
        with compiled.open("rb") as file:
            assert gettext.GNUTranslations(file).gettext("Bet") == translation
