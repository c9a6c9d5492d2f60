"""model.npz and its earlier formats."""
