"""The learning curve of any rule. Begin with `limit`."""
