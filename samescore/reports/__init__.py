"""Reading what the six tools printed, from result files and from longer logs."""
