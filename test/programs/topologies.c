/* Makes a 4 x 4 grid by each topology call, the graphs with shuffled vertex numbers, and prints how
 * many of its edges join different nodes. Each four launcher ranks are taken for a node.
 * The argument is the value for `reorder`. */
#include "common.h"

enum { SIDE = 4, CELLS = 16 };
static const int vertex_of[CELLS] = {0, 7, 14, 5, 12, 3, 10, 1, 8, 15, 6, 13, 4, 11, 2, 9};
static int reorder;

/* Returns the degree. */
static int neighbours_of(int vertex, int *list) {
    int degree = 0, cell = 0;
    while (vertex_of[cell] != vertex)
        cell++;
    for (int other = 0; other < CELLS; other++)
        if (abs(other / SIDE - cell / SIDE) + abs(other % SIDE - cell % SIDE) == 1)
            list[degree++] = vertex_of[other];
    return degree;
}

static void report(const char *name, MPI_Comm comm, int degree) {
    int node = launcher_rank() / 4, nodes[4] = {node, node, node, node}, crossing = 0;
    MPI_Neighbor_allgather(&node, 1, MPI_INT, nodes, 1, MPI_INT, comm);
    for (int i = 0; i < degree; i++)
        crossing += nodes[i] != node;
    MPI_Allreduce(MPI_IN_PLACE, &crossing, 1, MPI_INT, MPI_SUM, comm);
    EXPECT(reorder || rank_in(comm) == rank_in(MPI_COMM_WORLD));
    if (rank_in(MPI_COMM_WORLD) == 0)
        printf("%s %d\n", name, crossing / 2);
    MPI_Comm_free(&comm);
}

/* Open MPI's own MPI_Cart_map disagrees with its MPI_Cart_create. */
static int all_ours(void) {
    const char *setting = getenv("RADIXRANK_REORDER");
    return setting && setting[0] != 'g';
}

static void grid(const char *name, int rows, int columns, int periodic) {
    int sizes[2] = {rows, columns}, periods[2] = {periodic, periodic}, mapped;
    MPI_Comm comm;
    MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, periods, reorder, &comm);
    MPI_Cart_map(MPI_COMM_WORLD, 2, sizes, periods, &mapped);
    EXPECT(!reorder || !all_ours() ||
           mapped == (comm == MPI_COMM_NULL ? MPI_UNDEFINED : rank_in(comm)));
    if (comm != MPI_COMM_NULL)
        report(name, comm, 4);
}

static void graph(void) {
    int index[CELLS], edges[4 * CELLS], ends = 0, mapped, list[4];
    for (int vertex = 0; vertex < CELLS; vertex++)
        index[vertex] = ends += neighbours_of(vertex, edges + ends);
    MPI_Comm comm;
    MPI_Graph_create(MPI_COMM_WORLD, CELLS, index, edges, reorder, &comm);
    MPI_Graph_map(MPI_COMM_WORLD, CELLS, index, edges, &mapped);
    EXPECT(!reorder || mapped == rank_in(comm));
    report("graph", comm, neighbours_of(rank_in(comm), list));
}

/* The process given rank i must have the neighbours and weights declared for i. */
static void check_neighbours(const char *name, MPI_Comm comm, int in_order) {
    int expected[4], in[4], out[4], in_weights[4], out_weights[4], in_degree, out_degree, weighted;
    int degree = neighbours_of(rank_in(comm), expected), sum = 0;
    MPI_Dist_graph_neighbors_count(comm, &in_degree, &out_degree, &weighted);
    EXPECT(in_degree == degree && out_degree == degree && weighted);
    /* Asked for more than the degree, MPICH 4.0 reads past the end of its own lists. */
    MPI_Dist_graph_neighbors(comm, degree, in, in_weights, degree, out, out_weights);
    for (int i = 0; i < degree; i++) {
        EXPECT(!in_order || (in[i] == expected[i] && out[i] == expected[i]));
        EXPECT(out_weights[i] == 100 + rank_in(comm) && in_weights[i] == 100 + in[i]);
        sum += (1 << in[i]) + (1 << out[i]) - (2 << expected[i]);
    }
    EXPECT(sum == 0);
    report(name, comm, degree);
}

static void distributed_graphs(void) {
    int rank = rank_in(MPI_COMM_WORLD), list[4], in_weights[4], out_weights[4];
    int degree = neighbours_of(rank, list);
    for (int i = 0; i < degree; i++) {
        in_weights[i] = 100 + list[i];
        out_weights[i] = 100 + rank;
    }
    MPI_Comm comm;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degree, list, in_weights, degree, list,
                                   out_weights, MPI_INFO_NULL, reorder, &comm);
    check_neighbours("adjacent", comm, 1);

    int source = (rank + 5) % CELLS; /* each declares another's edges */
    degree = neighbours_of(source, list);
    for (int i = 0; i < degree; i++)
        out_weights[i] = 100 + source;
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &source, &degree, list, out_weights, MPI_INFO_NULL,
                          reorder, &comm);
    check_neighbours("distributed", comm, 0);
}

static void mistakes(void) {
    int sizes[2] = {5, 4}, periods[2] = {0, 0}, weighted, degree;
    MPI_Comm comm;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    EXPECT(MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, periods, reorder, &comm) != MPI_SUCCESS);
    int *volatile unweighted = MPI_UNWEIGHTED;
    EXPECT(MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 0, sizes, unweighted, 0, sizes,
                                          unweighted, MPI_INFO_NULL, reorder,
                                          &comm) == MPI_SUCCESS);
    MPI_Dist_graph_neighbors_count(comm, &degree, &degree, &weighted);
    EXPECT(!weighted && MPI_Send(sizes, 1, MPI_INT, 99, 0, comm) != MPI_SUCCESS);
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    reorder = argv[1][0] == '1';
    grid("grid", 4, 4, 0);
    grid("ring", 2, 8, 1);
    grid("smaller", 3, 4, 0);
    graph();
    distributed_graphs();
    mistakes();
    MPI_Finalize();
    return 0;
}
