"""What every stored or printed result needs: its provenance, and a safe way to disk."""
