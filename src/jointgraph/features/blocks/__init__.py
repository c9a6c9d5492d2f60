"""A block is one kind of column as features. A module here is all that a new kind needs."""
