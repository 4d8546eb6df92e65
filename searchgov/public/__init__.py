"""What visitors and their programs use: the results page, type-ahead and the search APIs."""
