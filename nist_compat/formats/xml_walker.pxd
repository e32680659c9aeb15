# Lets kwslist.py read attributes without leaving C. xml_walker.py explains the names.
cimport cython

@cython.final
cdef class XmlWalker:
    cdef str _source, _open
    cdef dict _parents
    cdef list _attributes, _text
    cdef object _parser, _skipped_lines, _on_start, _on_end

    cpdef str optional(self, str name)
    cpdef str attribute(self, str name)
    cpdef double number(self, str name) except? -1
