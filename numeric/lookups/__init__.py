"""The public lookups. Each reads its arguments, and hands values to an engine."""
