"""Tables and plots of the analyses' results."""
