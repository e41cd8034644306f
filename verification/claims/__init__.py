"""The claims: a folder for each section of the report. `docs/adding-a-claim.md` tells more."""
