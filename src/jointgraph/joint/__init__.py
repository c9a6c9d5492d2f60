"""Joint learning of the representation and the graph. Arrays in, arrays out."""
