"""Our own study: the paper's experiments in larger networks and over longer runs."""
