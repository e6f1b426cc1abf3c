"""The stream overlay: a read-only view of the table for whoever has its link."""
