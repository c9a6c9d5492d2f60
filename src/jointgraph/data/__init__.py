"""Data sets: downloads, corpora, tables of users, and splits."""
