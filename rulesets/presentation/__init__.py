"""Localized text and dice layout for the rules.

Templates load the tags of `rulesets.templatetags.readings` and link `css/dice.css`. The tags
render a `ContributionView` as dice (coloured by `var(--side)`, with a button for each `DieAction`),
explain its score, and link a reading's terms to the reference.
"""
