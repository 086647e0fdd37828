#include "runtime/mpi/device_memory.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

namespace radixrank {
namespace {

// The drivers' interfaces, under CUDA's and HIP's runtimes: asking those would start them, and
// would set the error that cudaGetLastError or hipGetLastError next returns.
using CudaQuery = int (*)(void *value, int attribute, std::uintptr_t address);
struct HsaPointerInfo {
    std::uint32_t size = sizeof(HsaPointerInfo);
    int type = 0;
    void *agent_base = nullptr;
    void *host_base = nullptr;
    std::size_t bytes = 0;
    void *user_data = nullptr;
    std::uint64_t owner = 0;
};
using HsaQuery = int (*)(const void *, HsaPointerInfo *, void *, void *, void *);
using HsaAgentQuery = int (*)(std::uint64_t agent, int attribute, void *value);

constexpr int cuda_memory_type = 2; // CU_POINTER_ATTRIBUTE_MEMORY_TYPE
constexpr unsigned cuda_device = 2; // CU_MEMORYTYPE_DEVICE
constexpr int hsa_allocated = 1;    // HSA_EXT_POINTER_TYPE_HSA
constexpr int hsa_agent_kind = 17;  // HSA_AGENT_INFO_DEVICE
constexpr int hsa_gpu = 1;          // HSA_DEVICE_TYPE_GPU

std::atomic<CudaQuery> cuda_query;
std::atomic<HsaQuery> hsa_query;
std::atomic<HsaAgentQuery> hsa_agent_query;

template <class Function>
void find(std::atomic<Function> &function, const char *library, const char *name) {
    if (void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD))
        function = reinterpret_cast<Function>(dlsym(handle, name));
    dlerror();
}

// A runtime may be loaded at any time, so it looks again whenever any library has been.
bool found_runtime() {
    static std::atomic<unsigned long long> loads_seen;
    if (cuda_query || hsa_query)
        return true;
    unsigned long long loads = 0;
    dl_iterate_phdr(
        [](dl_phdr_info *object, std::size_t, void *count) {
            *static_cast<unsigned long long *>(count) = object->dlpi_adds;
            return 1;
        },
        &loads);
    if (loads != loads_seen) {
        find(cuda_query, "libcuda.so.1", "cuPointerGetAttribute");
        find(hsa_agent_query, "libhsa-runtime64.so.1", "hsa_agent_get_info");
        find(hsa_query, "libhsa-runtime64.so.1", "hsa_amd_pointer_info");
        loads_seen = loads;
    }
    return cuda_query || hsa_query;
}

} // namespace

bool may_use_gpus() {
    static const bool possible =
        found_runtime() || access("/dev/nvidiactl", F_OK) == 0 || access("/dev/kfd", F_OK) == 0;
    return possible;
}

bool is_device_memory(const void *address) {
    if (!may_use_gpus() || !found_runtime())
        return false;
    unsigned type = 0;
    const CudaQuery cuda = cuda_query;
    if (cuda && cuda(&type, cuda_memory_type, reinterpret_cast<std::uintptr_t>(address)) == 0 &&
        type == cuda_device)
        return true;
    HsaPointerInfo info;
    int kind = 0;
    const HsaQuery query = hsa_query;
    const HsaAgentQuery agent_query = hsa_agent_query;
    return query && agent_query && query(address, &info, nullptr, nullptr, nullptr) == 0 &&
           info.type == hsa_allocated && agent_query(info.owner, hsa_agent_kind, &kind) == 0 &&
           kind == hsa_gpu;
}

} // namespace radixrank
