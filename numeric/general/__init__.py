"""The engine for any `Rule`, with its kinks and jumps."""
