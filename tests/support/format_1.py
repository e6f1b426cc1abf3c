"""Compares the records of release 0.1.0 with their upgraded form."""

from campaigns.visibility import TABLE


def restore_released_fields(record):
    """Return `record` with the visibility fields that release 0.1.0 stored instead of labels."""
    if "audience" not in record:
        return record
    audience = (
        record.get("intended_audience") or record.get("logged_audience") or record["audience"]
    )
    return record | {"audience": audience, "hidden": record["audience"] != TABLE}
