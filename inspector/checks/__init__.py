"""Rules that turn loaded things into findings. None of them compiles a kernel."""
