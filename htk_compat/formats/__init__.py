"""HTK's labels, MLFs and configuration, and the CSLU Toolkit's labels and Tcl settings."""
