/* Stands in for libcuda.so.1 or libhsa-runtime64.so.1: one array passes for device memory. */
#include <stdint.h>

enum { SIZE = 1 << 16 };
char fake_device_memory[SIZE];

static int on_device(uintptr_t address) { return address - (uintptr_t)fake_device_memory < SIZE; }

int cuPointerGetAttribute(unsigned *value, int attribute, uintptr_t address) {
    *value = 2;
    return attribute != 2 || !on_device(address);
}

struct pointer_info {
    uint32_t size, type;
    uint64_t unused[4], owner;
};

/* Host memory is pinned, and so has an owner too. */
int hsa_amd_pointer_info(uintptr_t address, struct pointer_info *info) {
    info->type = 1;
    info->owner = on_device(address) ? 77 : 11;
    return info->size < sizeof *info;
}

int hsa_agent_get_info(uint64_t agent, int attribute, int *value) {
    *value = agent == 77;
    return attribute != 17;
}
