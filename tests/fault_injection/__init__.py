"""Injects faults into a running site during simulated play: see docs/contributing/checks.md."""
