"""Pure parsers of the text that is typed in the composer. They do no I/O."""
