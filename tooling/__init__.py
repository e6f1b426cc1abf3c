"""Development and wheel build tools. They are not included in the wheel."""
