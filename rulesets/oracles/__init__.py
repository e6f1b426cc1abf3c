"""Dice notation, random tables and the yes/no oracle: no I/O, and injected dice.

Invalid input raises `RulesError`; `rulesets.presentation` has the messages.
"""
