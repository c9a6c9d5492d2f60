"""Several labels a row. The tags are columns of one regression, and share one weighing."""
