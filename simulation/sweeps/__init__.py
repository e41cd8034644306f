"""Many simulations at once: their combinations, where they run, and how they are stored."""
