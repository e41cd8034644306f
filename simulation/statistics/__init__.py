"""From the numbers of single runs to estimates and their uncertainty."""
