"""The review page: label rows in the browser, while another process refits."""
