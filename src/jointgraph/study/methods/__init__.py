"""Methods of the catalog that are more than a call to `graphs`."""
