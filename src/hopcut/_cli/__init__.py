"""The command line. Heavy libraries are imported inside the commands, which keeps help instant."""
