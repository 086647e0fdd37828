"""Each rank sends 40 bytes to the next."""

from mpi4py import MPI

world = MPI.COMM_WORLD
world.Sendrecv_replace(bytearray(40), (world.rank + 1) % world.size)
world.Allreduce(MPI.IN_PLACE, bytearray(40), MPI.BOR)
