cpdef double keyword_value(
    double correct, double false_alarms, double references, double trials, double beta, bint single
) noexcept
