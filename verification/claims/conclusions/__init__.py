"""Section IV and the abstract: which rule learns which teacher."""
