"""What it takes to develop the package. None of it is in the wheel."""
