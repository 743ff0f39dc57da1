"""Compiling and caching kernels. Only this package knows Numba's insides."""
