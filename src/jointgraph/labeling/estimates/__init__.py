"""Every figure that a result states, and the checks on the labels that they rest on."""
