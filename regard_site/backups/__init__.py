"""Site backups: one ZIP file, in the same format for SQLite and PostgreSQL.

backup.json          the manifest: the migrations applied, and each table's columns
tables/NAME.jsonl    one row per line
uploads/…            as in the data directory
uploads.json         in an automatic backup only: the SHA-256 of each upload (see `snapshots`)
secret_key           signs sessions, which guests need to access their seats
"""
