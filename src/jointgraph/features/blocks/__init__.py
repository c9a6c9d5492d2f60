"""A block is one kind of column as features. A new kind's module is imported by column_kinds."""
