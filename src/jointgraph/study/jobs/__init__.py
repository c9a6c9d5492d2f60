"""What runs inside a job of the workflow."""
