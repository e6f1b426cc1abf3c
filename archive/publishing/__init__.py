"""Published parts of a campaign, shown to readers without a seat as the `PUBLIC` viewer."""
