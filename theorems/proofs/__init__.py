"""How the kernel is convinced of each page: outlines, supporting claims, sharper forms and witnesses."""
