"""Each module has `run_scenario(harness)`, which yields its metrics."""
