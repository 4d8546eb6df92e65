"""One file for each factor of the score. `ranking.score` multiplies them."""
