"""Everything that a theorem's truth depends on. `docs/proofs.md` is a guide to reading it."""
