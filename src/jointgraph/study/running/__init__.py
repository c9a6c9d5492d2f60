"""The processes of a study: its jobs, their preloader, and what the terminal shows."""
