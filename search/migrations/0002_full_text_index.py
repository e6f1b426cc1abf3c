"""The engine's full-text index over `IndexEntry.terms`.

It is outside the model state, so backups omit it, and it fills itself as rows are restored.
"""

from django.db import migrations

SQLITE_INSERT = 'INSERT INTO "search_fts" (rowid, "terms") VALUES (new."id", new."terms");'
SQLITE_DELETE = """INSERT INTO "search_fts" ("search_fts", rowid, "terms")
    VALUES ('delete', old."id", old."terms");"""
SQLITE_TRIGGER_BODIES = {
    "insert": SQLITE_INSERT,
    "update": SQLITE_DELETE + SQLITE_INSERT,
    "delete": SQLITE_DELETE,
}
CREATE_STATEMENTS = {
    "sqlite": [
        # The ascii tokenizer leaves other characters alone, so it only splits at the spaces.
        """CREATE VIRTUAL TABLE "search_fts" USING fts5(
            terms, content='search_indexentry', content_rowid='id',
            tokenize="ascii tokenchars '_'", detail=none, columnsize=0
        )""",
        *(
            f'CREATE TRIGGER "search_fts_{event}" AFTER {event} ON "search_indexentry" '
            f"BEGIN {body} END"
            for event, body in SQLITE_TRIGGER_BODIES.items()
        ),
    ],
    "postgresql": [
        # Unlike to_tsvector, this uses no parser, dictionary or locale.
        """ALTER TABLE "search_indexentry" ADD COLUMN "vector" tsvector
            GENERATED ALWAYS AS (array_to_tsvector(string_to_array("terms", ' '))) STORED""",
        # The smallest pending list, in kB: every lookup scans it, and it spans all campaigns.
        """CREATE INDEX "search_indexentry_vector" ON "search_indexentry"
            USING gin ("vector") WITH (gin_pending_list_limit = 64)""",
    ],
}
DROP_STATEMENTS = {
    "sqlite": [
        *(f'DROP TRIGGER "search_fts_{event}"' for event in SQLITE_TRIGGER_BODIES),
        'DROP TABLE "search_fts"',
    ],
    "postgresql": ['ALTER TABLE "search_indexentry" DROP COLUMN "vector"'],
}


def create_full_text_index(apps, schema_editor):
    for statement in CREATE_STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop_full_text_index(apps, schema_editor):
    for statement in DROP_STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial")]

    operations = [migrations.RunPython(create_full_text_index, drop_full_text_index)]
