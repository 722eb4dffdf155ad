"""Opening, saving, importing, exporting and printing, from the window."""
