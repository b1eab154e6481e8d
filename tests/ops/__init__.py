"""Operations, on a stack of their own that is stopped when these tests end."""
