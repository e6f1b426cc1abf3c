"""Imports notes, sheets, Word documents and chat logs into a campaign."""
