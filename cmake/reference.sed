# Prepares a header for Doxygen, line for line. It adds the comments that would be noise in a header.

# Constants follow their typedef, but the reference lists the two apart.
/^typedef u?int[0-9]+_t [a-z_]+;$/ {
    N
    s|^(typedef [a-z0-9_]+ ([a-z_]+);\n)enum|\1/** The values of ::\2. */ enum|
}

s|^    uint32_t struct_size;$|& /**< Set it to the struct's `sizeof`. */|
s|^    .*[ *]reserved[^ ]*;$|& /**< Zero. */|

# Every type and function needs a comment, but a field's name may say enough.
s|^    [a-z][^(),]*;$|& /**< \&nbsp; */|

# Doxygen links a constant only if asked to, and then warns if it does not exist.
:link
s/((\/\*\*|^ +\* ).*[ (])(ASHLAR_[A-Z0-9]+_[A-Z0-9_]+)/\1::\3/
t link
