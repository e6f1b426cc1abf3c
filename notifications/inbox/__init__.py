"""Derives, stores and marks as read the notifications of each seat."""
