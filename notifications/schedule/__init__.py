"""The date of the next session: its answers, calendar file and reminder."""
