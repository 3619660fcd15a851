"""Only in a package that was built with MPI. Both calls are collective."""

def create_ranks(fortran_handle: int, /) -> object:
    """The ranks, or else a str that says why not."""

def free_ranks(ranks: object, /) -> bool:
    """Whether any rank was lost."""
