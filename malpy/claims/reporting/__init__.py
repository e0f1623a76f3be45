"""What a run of the claims established: as data, as text, as JUnit, and beside another run."""
