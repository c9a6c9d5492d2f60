"""Users' tables, as people save them: CSV, TSV, xlsx, JSON Lines and Parquet."""
