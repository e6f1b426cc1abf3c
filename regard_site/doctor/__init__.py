"""The checks of `regard doctor`. None of them writes to the site."""
