"""Read what a round needs: the options, the table, more labels, class names and links."""
