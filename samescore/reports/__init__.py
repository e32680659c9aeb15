"""Reading what the drop-ins and `samescore` printed, from result files and from longer logs."""
