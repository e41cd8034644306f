"""Appendix A: the distance sensitivity of a diluted teacher."""
