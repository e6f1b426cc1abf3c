"""`make messages`: updates each catalogue from the source, and lists the untranslated messages."""

from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.pofile import write_po

from tooling.catalogues import list_po_files, read_catalogue
from tooling.extraction import extract_messages


def update_catalogue(po_path: Path, extracted: Catalog) -> None:
    """Merge `extracted` into the file.

    A reworded message keeps the closest old translation, flagged as fuzzy.
    """
    catalogue = read_catalogue(po_path)
    catalogue.update(extracted, update_creation_date=False)
    with po_path.open("wb") as file:
        # Disable wrapping, so that grep finds whole sentences and diffs have one line per message.
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)


def list_untranslated_messages(catalogue: Catalog) -> list[Message]:
    return [
        message
        for message in catalogue
        if message.id and (message.fuzzy or not all(get_plural_forms(message.string)))
    ]


def get_plural_forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """Return the singular and plural forms of a message or translation as a list."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def main() -> None:
    extracted = extract_messages()
    for po_path in list_po_files():
        update_catalogue(po_path, extracted)
        untranslated = list_untranslated_messages(read_catalogue(po_path))
        print(f"{po_path}: {len(extracted)} messages, {len(untranslated)} to translate")
        for message in untranslated:
            print(f"  {get_plural_forms(message.id)[0]}")


if __name__ == "__main__":
    main()
