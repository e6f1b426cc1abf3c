import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.sql_classification import Statement, classify_statement

TABLE_NAMES = st.sampled_from(["seat", "event", "select", "update", "from"])
# None of these reads a table, although each resembles a clause that does.
EXPRESSIONS = st.sampled_from(
    [
        '"seat"."name"',
        """'it''s FROM "decoy"; -- DELETE'""",
        'EXTRACT(YEAR FROM "decoy"."day")',
        '"decoy"."a" IS DISTINCT FROM "decoy"."b"',
        "REPLACE(%s, 'a', 'b')",
        "(SELECT value FROM json_each(%s))",
        "%s::timestamp with time zone",
    ]
)
QUERY_TEMPLATES = [
    "SELECT 1 FROM ({0}) subquery, {table} U0",
    "SELECT ({0}), 2 FROM {table} ORDER BY 1, 2",
    'SELECT 1 FROM ({0}) U0 LEFT OUTER JOIN {table} ON ("a"."b" = 1)',
    "SELECT 1 FROM {table} WHERE EXISTS({0}) FOR NO KEY UPDATE",
    "({0}) UNION (SELECT 1 FROM {table})",
]
WRITE_TEMPLATES = [
    'INSERT INTO "target" ("a", "b") {} ON CONFLICT ("a") DO UPDATE SET "a" = 1, "b" = 2',
    'INSERT OR IGNORE INTO "target" ("a") {}',
    'UPDATE "target" SET "a" = 1, "b" = ({})',
    'DELETE FROM "target" WHERE "a" IN ({}) RETURNING "a", "b"',
]


@st.composite
def generate_queries(draw):
    """Return a SELECT and its tables."""
    tables = [draw(TABLE_NAMES)]
    sql = f'SELECT {draw(EXPRESSIONS)} FROM "{tables[0]}"'
    for template in draw(st.lists(st.sampled_from(QUERY_TEMPLATES), max_size=4)):
        tables.append(draw(TABLE_NAMES))
        sql = template.format(sql, table=f'"{tables[-1]}"')
    return sql, frozenset(tables)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(generate_queries(), st.sampled_from(WRITE_TEMPLATES))
def test_classify_statement_finds_every_table_or_reports_unclassified(query, write_template):
    sql, tables = query
    assert classify_statement(sql) == Statement(True, read_tables=tables)

    write = classify_statement(write_template.format(sql))
    assert (write.written_table, write.read_tables - {"target"}) == ("target", tables)

    for table in tables:
        for keyword in ("FROM", "JOIN", ","):
            unquoted_sql = sql.replace(f'{keyword} "{table}"', f"{keyword} raw_{table}")
            assert classify_statement(unquoted_sql).is_classified == (unquoted_sql == sql)


@pytest.mark.parametrize(
    "sql", ["BEGIN IMMEDIATE", 'RELEASE SAVEPOINT "s1"', 'ROLLBACK TO SAVEPOINT "s1"', "SELECT 1"]
)
def test_classify_statement_accepts_statement_without_tables(sql):
    assert classify_statement(sql) == Statement(is_classified=True)


@pytest.mark.parametrize(
    ("sql", "is_write"),
    [
        ("", False),
        ("VACUUM", False),
        ('SELECT 1 FROM "public"."seat"', False),
        ('SELECT 1 FROM /* hint */ "seat"', False),
        ('SELECT * INTO "copy" FROM "seat"', False),
        ("update seat set name = 1", True),
        ('TRUNCATE "seat"', True),
        ('REPLACE INTO "seat" VALUES (1)', True),
        ('BEGIN; DELETE FROM "seat"', True),
        ('WITH "old" AS (DELETE FROM "seat" RETURNING 1) SELECT * FROM "old"', True),
    ],
)
def test_classify_statement_reports_unsupported_sql_as_unclassified(sql, is_write):
    assert classify_statement(sql) == Statement(is_classified=False, is_write=is_write)
