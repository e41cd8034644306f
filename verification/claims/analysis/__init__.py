"""Section II: a student with the rule for one dilution, taught by a teacher of another."""
