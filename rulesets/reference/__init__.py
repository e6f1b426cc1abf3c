"""Public pages: the rules, the odds calculator and the sample roll."""
