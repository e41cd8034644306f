"""Finding the breaks and narrow features of a rule from its expression. Begin with `gauges`."""
