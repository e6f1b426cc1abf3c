"""Maps: pins on the images of a journal page, each a link to a page, a scene or a character."""
