"""One reader per file format. Each returns the values of `exports.importing.values`."""
