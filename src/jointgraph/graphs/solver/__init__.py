"""The solver of the log-degree problem."""
