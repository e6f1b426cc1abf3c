"""In-world dates of pages and sessions, and the timeline that lists them."""
