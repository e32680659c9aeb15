"""The `samescore` command: a module per subcommand, and what they share."""
