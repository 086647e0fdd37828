/* Stands in for libcuda.so.1, libhsa-runtime64.so.1 or libze_loader.so.1: one array passes for
 * device memory. FAKE_MEMORY_TYPE is the number that the driver gives as the array's type. */
#include <stdint.h>
#include <stdlib.h>

enum { SIZE = 1 << 16 };
char fake_device_memory[SIZE];
static int started;

/* The program's own cuInit, hsa_init or zeInit. */
void fake_gpu_start(void) { started = 1; }

static int on_device(uintptr_t address) { return address - (uintptr_t)fake_device_memory < SIZE; }

static int type_or(int usual) {
    const char *text = getenv("FAKE_MEMORY_TYPE");
    return text ? (int)strtol(text, NULL, 10) : usual;
}

int cuPointerGetAttribute(int *value, int attribute, uintptr_t address) {
    *value = type_or(2);
    return !started || attribute != 2 || !on_device(address);
}

struct pointer_info {
    uint32_t size, type;
    uint64_t unused[4], owner;
};

/* Host memory is pinned, and so has an owner too. Only type 1 names a GPU as its owner. */
int hsa_amd_pointer_info(uintptr_t address, struct pointer_info *info) {
    info->type = on_device(address) ? type_or(1) : 1;
    info->owner = on_device(address) && info->type == 1 ? 77 : 11;
    return !started || info->size < sizeof *info;
}

int hsa_agent_get_info(uint64_t agent, int attribute, int *value) {
    *value = agent == 77;
    return attribute != 17;
}

/* Level Zero has two drivers, and the memory is the second's. */
enum { DRIVERS = 2 };
static int contexts_of[DRIVERS];

int zeInit(void) { abort(); }

int zeDriverGet(uint32_t *count, int **drivers) {
    if (!started)
        return 0x78000001;
    if (*count == 0 || *count > DRIVERS)
        *count = DRIVERS;
    for (uint32_t i = 0; drivers && i < *count; i++)
        drivers[i] = &contexts_of[i];
    return 0;
}

struct context_description {
    int structure_type;
    void *next;
    uint32_t flags;
};

int zeContextCreate(int *driver, const struct context_description *description, int **context) {
    if (description->structure_type != 0xd || description->next || description->flags ||
        ++*driver > 1)
        abort();
    *context = driver;
    return 0;
}

struct allocation_properties {
    int structure_type;
    void *next;
    int type;
    uint64_t id, page_size;
};

int zeMemGetAllocProperties(const int *context, uintptr_t address,
                            struct allocation_properties *properties) {
    if (properties->structure_type != 0x17 || properties->next)
        abort();
    properties->type = context == &contexts_of[1] && on_device(address) ? type_or(2) : 0;
    properties->id = properties->page_size = 1;
    return 0;
}
