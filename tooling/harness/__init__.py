"""Temporary sites, services and WebSocket clients, shared by the benchmarks and the tests."""
