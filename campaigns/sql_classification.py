"""Determines which tables an SQL statement reads and writes.

It recognizes what the ORM generates, and raw SQL that quotes its table names. Any other statement
is unclassified, including every common table expression.
"""

import re
from dataclasses import dataclass

from campaigns.bounded_cache import MEGABYTE, cache_by_size

# The text of a statement grows with its `IN` lists and its inserted rows.
STATEMENT_CACHE_BYTES = 8 * MEGABYTE

_TOKEN_PATTERN = re.compile(r"""'[^']*'|"[^"]*"|\w+|--|/\*|\S""")
_WRITE_PATTERN = re.compile(r'(?:INSERT (?:OR IGNORE )?INTO|UPDATE|DELETE FROM) "(\w+)"(?!\.)')

_TRANSACTION_VERBS = {"BEGIN", "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE"}
_WRITE_VERBS = {"INSERT", "UPDATE", "DELETE", "REPLACE", "MERGE", "TRUNCATE"}
# In `FOR UPDATE`, `FOR NO KEY UPDATE` and `ON CONFLICT DO UPDATE`, the verb starts no statement.
_CLAUSE_PREFIXES = {"FOR", "KEY", "DO"}
# Comments, further statements and other quoting styles could hide a table name.
_UNSUPPORTED_TOKENS = {"--", "/*", ";", "$", "`", "'", '"', "TABLE"}
_FROM_TERMINATORS = {"SELECT", "VALUES", "WHERE", "GROUP", "ORDER", "LIMIT", "RETURNING", "SET"}
_FUNCTIONS_WITH_FROM = {"EXTRACT", "SUBSTRING", "TRIM"}
_TABLE_FUNCTIONS = {"JSON_EACH", "UNNEST"}


class UnclassifiedStatementError(RuntimeError):
    def __init__(self, sql: str) -> None:
        super().__init__(
            "Cannot determine the tables of this statement. Use one SELECT, INSERT, UPDATE or "
            f"DELETE, with double-quoted table names and no WITH clause or comment: {sql}"
        )


@dataclass(frozen=True, slots=True)
class Statement:
    is_classified: bool
    is_write: bool = False
    read_tables: frozenset[str] = frozenset()
    written_table: str | None = None


@dataclass
class _Scope:
    """The whole statement, or one pair of parentheses in it."""

    preceding_token: str = ""
    is_in_from_clause: bool = False


@cache_by_size(STATEMENT_CACHE_BYTES)
def classify_statement(sql: str) -> Statement:
    tokens = [
        token if token[0] == '"' else token.upper()
        for token in _TOKEN_PATTERN.findall(sql.rstrip("; \n"))
    ] or [""]
    write_count = _count_write_verbs(tokens)
    unclassified = Statement(is_classified=False, is_write=write_count > 0)
    if not _UNSUPPORTED_TOKENS.isdisjoint(tokens):
        return unclassified
    if tokens[0] in _TRANSACTION_VERBS:
        return Statement(is_classified=True)
    write_match = _WRITE_PATTERN.match(sql.lstrip())
    if write_match:
        is_supported = write_count == 1
    else:
        # PostgreSQL parenthesizes the operands of UNION, and SELECT INTO creates a table.
        is_supported = tokens[0] in ("SELECT", "(") and not write_count and "INTO" not in tokens
    if not is_supported or (read_tables := _find_read_tables(tokens)) is None:
        return unclassified
    return Statement(True, write_count > 0, read_tables, write_match[1] if write_match else None)


def _count_write_verbs(tokens: list[str]) -> int:
    # A verb followed by a parenthesis is a function, such as REPLACE.
    return sum(
        token in _WRITE_VERBS and previous not in _CLAUSE_PREFIXES and following != "("
        for previous, token, following in _add_neighbors(tokens)
    )


def _find_read_tables(tokens: list[str]) -> frozenset[str] | None:
    """Return the tables of all FROM and JOIN clauses, or None if one is not a quoted name."""
    tables = set()
    scopes = [_Scope()]
    expects_table = False
    for previous, token, following in _add_neighbors(tokens):
        scope = scopes[-1]
        if token == "(":
            if following == "WITH":
                return None
            scopes.append(_Scope(previous, is_in_from_clause=expects_table))
        elif token == ")":
            if len(scopes) == 1:
                return None
            scopes.pop()
        elif token in _FROM_TERMINATORS:
            scope.is_in_from_clause = expects_table = False
        elif expects_table:
            if token.startswith('"') and following != ".":
                tables.add(token.strip('"'))
            elif token not in _TABLE_FUNCTIONS or following != "(":
                return None
            expects_table = False
        elif token == "FROM":
            if previous != "DISTINCT" and scope.preceding_token not in _FUNCTIONS_WITH_FROM:
                scope.is_in_from_clause = expects_table = True
        elif token in ("JOIN", ",") or (token == "USING" and following != "("):
            expects_table = scope.is_in_from_clause
    return frozenset(tables)


def _add_neighbors(tokens: list[str]) -> zip[tuple[str, str, str]]:
    return zip(["", *tokens[:-1]], tokens, [*tokens[1:], ""], strict=True)
