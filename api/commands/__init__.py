"""Runs registered commands from JSON. Their forms are the only declaration of their fields."""
