"""The paper's formulas as it prints them, where more than one claim judges or uses them."""
