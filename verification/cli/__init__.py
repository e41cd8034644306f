"""The `twoteachers` command. Modules here import a heavy library only when a command needs it."""
