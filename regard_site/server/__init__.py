"""The server that `regard serve` runs: Daphne, with added resource limits."""
