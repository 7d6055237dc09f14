"""How much text makes neighbours recur."""
