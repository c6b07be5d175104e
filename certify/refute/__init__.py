"""Values at which a claim seems false or undefined. They are proposals, which the kernel has yet to confirm."""
