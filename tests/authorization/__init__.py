"""Authorization and input handling tests for every URL and command."""
