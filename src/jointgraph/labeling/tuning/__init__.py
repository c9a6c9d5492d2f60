"""`--tune`: train the encoder on the labels, keep it, and let it vote beside the frozen one."""
