"""Export and import of a campaign as one ZIP file. `docs/format.md` specifies the format."""
