"""What every scorer shares. It knows no file format and no tool."""

__version__ = "0.2.0"
