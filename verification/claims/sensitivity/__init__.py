"""Claims about the distance sensitivity: the Introduction's, and all of Appendix A."""
