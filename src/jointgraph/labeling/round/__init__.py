"""One fit, with the ranking of the rows, the class names and the unfamiliar rows."""
