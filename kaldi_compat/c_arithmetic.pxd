# What compiled loops use in place of the functions of these names in scoring_core/c_numbers.py.
cdef inline double f32(double value) noexcept nogil:
    return <float>value

cdef inline double divide(double numerator, double denominator) noexcept nogil:
    return numerator / denominator
