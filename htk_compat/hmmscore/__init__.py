"""CSLU's hmmscore.tcl."""
