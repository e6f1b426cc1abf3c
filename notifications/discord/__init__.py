"""Posts campaign notifications to a Discord webhook. See docs/discord.md."""
