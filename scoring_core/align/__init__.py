"""Edit-distance alignment: the rules, the results, and a file for each kernel."""
