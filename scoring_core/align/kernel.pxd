# Lets a kernel in another file extend Kernel without leaving C. kernel.py explains the names.
from scoring_core.runtime.primitives cimport Byte, Index, Int32s, Int64s, MutableBytes, UInt16s

ctypedef fused WordIds:
    MutableBytes
    UInt16s
    Int32s

cdef extern from *:
    """
    #ifdef SAMESCORE_AVX2_TWINS
    #define samescore_runs_avx2() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    #else
    #define samescore_runs_avx2() 0
    #endif
    #ifdef __AVX2__
    #define SAMESCORE_LANES 32
    #else
    #define SAMESCORE_LANES 16
    #endif
    """
    bint runs_avx2 "samescore_runs_avx2" ()
    const Index LANES "SAMESCORE_LANES"

cdef class Kernel:
    cdef Int32s reference, hypothesis, hits
    cdef Int64s reference_starts, reference_ends, hypothesis_starts, hypothesis_ends, starts, ends
    cdef MutableBytes steps
    cdef bint diagonal_before_deletion, diagonal_before_insertion
    cdef Index row, column, step_at, hit_count

    cdef Index trace(self, Index reference_at, Index hypothesis_at) except? -1 nogil
