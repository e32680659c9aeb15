# Lets the readers call decimals.py without leaving C.
cpdef double finite_float(str text) except? -1
