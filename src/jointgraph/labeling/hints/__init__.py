"""`--hint` and `--rules`: read the sources of cheap labels, and judge each of them."""
