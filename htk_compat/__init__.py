"""HTK and CSLU file formats, HResults and hmmscore.tcl."""
