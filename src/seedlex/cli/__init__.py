"""The `seedlex` command: a module per subcommand, each with `configure(parser)` and `run(options)`."""
