"""Section I: the hardness of a teacher, and on-line learning in general."""
