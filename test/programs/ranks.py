"""Prints the map through mpi4py, which loads MPI with dlopen."""

import os

from mpi4py import MPI

world = MPI.COMM_WORLD
mine = int(os.environ.get("OMPI_COMM_WORLD_RANK") or os.environ["PMI_RANK"])
launched = world.allgather(mine)
assert launched[world.rank] == mine

seen = []
keyval = MPI.Comm.Create_keyval(delete_fn=lambda comm, *_: seen.append(comm == world))
world.Set_attr(keyval, "value")
world.Delete_attr(keyval)
assert seen == [True]

if world.rank == 0:
    print(",".join(str(launched.index(process)) for process in range(world.size)))
