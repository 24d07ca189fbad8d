"""The command line. It parses arguments, calls the public API and prints."""
