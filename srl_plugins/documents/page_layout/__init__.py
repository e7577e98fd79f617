"""From the positions of a PDF's characters to its running text.

Lengths are in points, `y` grows downwards, and thresholds are multiples of the font's size.
"""
