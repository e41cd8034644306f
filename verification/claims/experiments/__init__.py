"""Section III: the figures, and the simulations behind them."""
