"""The report's figures, and turning a plot into files."""
