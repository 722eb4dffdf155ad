"""The search for commands: the dialog, how it ranks what it finds, and the words that musicians type."""
