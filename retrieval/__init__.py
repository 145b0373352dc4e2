"""Which song it is: the index of the catalogue, a score for each task, and search."""
