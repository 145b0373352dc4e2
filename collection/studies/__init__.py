"""Running a study: enrolling people, dealing them songs, following their progress, erasing them."""
