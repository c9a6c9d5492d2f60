"""What a round writes and says: the predictions, the report, the summary and the workbook."""
