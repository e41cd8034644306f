"""The claims. Every `Claim` at the top level of a module in this package is in the report."""
