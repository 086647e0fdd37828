// It asks the drivers' interfaces, under CUDA's, HIP's and SYCL's runtimes: asking those would
// start them, and would set the error that cudaGetLastError or hipGetLastError next returns.
#include "runtime/mpi/device_memory.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <mutex>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

namespace radixrank {
namespace {

// The library's handle if the process has it. The handle is never closed, so that its functions
// stay. A dlopen that fails would search the disk, allocate, and replace the program's dlerror.
void *loaded_library(const char *soname) {
    const auto matches = [](dl_phdr_info *object, std::size_t, void *data) -> int {
        const char *wanted = *static_cast<const char **>(data);
        const char *slash = std::strrchr(object->dlpi_name, '/');
        const std::size_t without_version = std::strrchr(wanted, '.') - wanted;
        return std::strncmp(slash ? slash + 1 : object->dlpi_name, wanted, without_version) == 0;
    };
    if (!dl_iterate_phdr(matches, &soname))
        return nullptr;
    void *handle = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        dlerror();
    return handle;
}

// A function of a library that the program may load at any time, on any thread.
template <class Signature>
class DriverFunction {
public:
    void find(void *library, const char *name) {
        address_ = reinterpret_cast<Signature *>(dlsym(library, name));
        if (!address_)
            dlerror();
    }
    bool found() const { return address_ != nullptr; }

    // All three interfaces return 0 for success.
    template <class... Arguments>
    bool succeeds(Arguments... arguments) const {
        Signature *const function = address_;
        return function && function(arguments...) == 0;
    }

private:
    std::atomic<Signature *> address_ = nullptr;
};

class CudaDriver {
public:
    bool found() const { return get_attribute_.found(); }

    void find() {
        if (void *library = found() ? nullptr : loaded_library("libcuda.so.1"))
            get_attribute_.find(library, "cuPointerGetAttribute");
    }

    bool owns(const void *address) const {
        constexpr int memory_type = 2; // CU_POINTER_ATTRIBUTE_MEMORY_TYPE
        constexpr unsigned device = 2; // CU_MEMORYTYPE_DEVICE
        unsigned type = 0;
        return get_attribute_.succeeds(&type, memory_type,
                                       reinterpret_cast<std::uintptr_t>(address)) &&
               type == device;
    }

private:
    DriverFunction<int(void *value, int attribute, std::uintptr_t address)> get_attribute_;
};

class HsaDriver {
public:
    bool found() const { return get_pointer_info_.found(); }

    void find() {
        if (void *library = found() ? nullptr : loaded_library("libhsa-runtime64.so.1")) {
            get_agent_info_.find(library, "hsa_agent_get_info");
            get_pointer_info_.find(library, "hsa_amd_pointer_info");
        }
    }

    bool owns(const void *address) const {
        PointerInfo info;
        if (!get_pointer_info_.succeeds(address, &info, nullptr, nullptr, nullptr))
            return false;
        // Pinned host memory is `allocated` too, but by a CPU.
        if (info.type == allocated)
            return is_gpu(info.owner);
        return info.type == graphics || info.type == ipc || info.type == reserved ||
               info.type == virtual_memory;
    }

private:
    // hsa_amd_pointer_type_t
    enum { allocated = 1, graphics = 3, ipc = 4, reserved = 5, virtual_memory = 6 };

    // The start of hsa_amd_pointer_info_t
    struct PointerInfo {
        std::uint32_t size = sizeof(PointerInfo);
        int type = 0;
        void *agent_base = nullptr;
        void *host_base = nullptr;
        std::size_t bytes = 0;
        void *user_data = nullptr;
        std::uint64_t owner = 0;
    };

    bool is_gpu(std::uint64_t agent) const {
        constexpr int agent_kind = 17; // HSA_AGENT_INFO_DEVICE
        constexpr int gpu = 1;         // HSA_DEVICE_TYPE_GPU
        int kind = 0;
        return get_agent_info_.succeeds(agent, agent_kind, &kind) && kind == gpu;
    }

    DriverFunction<int(const void *, PointerInfo *, void *, void *, void *)> get_pointer_info_;
    DriverFunction<int(std::uint64_t agent, int attribute, void *value)> get_agent_info_;
};

// A query takes a context, and the program's cannot be listed. So each driver gets one of ours,
// which is kept to the end. The specification lets a context see only its own allocations, but
// Intel's driver answers from one table for all contexts.
class LevelZeroLoader {
public:
    bool found() const { return get_properties_.found(); }

    void find() {
        if (void *library = found() ? nullptr : loaded_library("libze_loader.so.1")) {
            get_drivers_.find(library, "zeDriverGet");
            create_context_.find(library, "zeContextCreate");
            get_properties_.find(library, "zeMemGetAllocProperties");
        }
        drivers_listed_ = false; // each driver is a library too
    }

    bool owns(const void *address) {
        if (!found() || !address)
            return false;
        if (!drivers_listed_)
            create_contexts();
        return std::any_of(contexts_.begin(), contexts_.begin() + count_, [&](void *context) {
            Properties properties;
            return get_properties_.succeeds(context, address, &properties, nullptr) &&
                   (properties.type == device || properties.type == shared);
        });
    }

private:
    // ze_memory_type_t. Shared memory would move to the host if we touched it.
    enum { device = 2, shared = 3 };

    // ze_context_desc_t
    struct ContextDescription {
        int structure_type = 0xd;
        const void *next = nullptr;
        std::uint32_t flags = 0;
    };

    // ze_memory_allocation_properties_t
    struct Properties {
        int structure_type = 0x17;
        void *next = nullptr;
        int type = 0;
        std::uint64_t id = 0;
        std::uint64_t page_size = 0;
    };

    static constexpr std::uint32_t most_drivers = 8;
    using Handles = std::array<void *, most_drivers>;

    // No driver is listed until the program has called zeInit, so the next query tries again.
    void create_contexts() {
        const std::scoped_lock lock(mutex_);
        Handles listed = {};
        std::uint32_t count = 0;
        if (!get_drivers_.succeeds(&count, nullptr) || count == 0)
            return;
        count = std::min(count, most_drivers);
        if (!get_drivers_.succeeds(&count, listed.data()))
            return;
        bool complete = true;
        for (void *driver : listed) {
            const bool known = std::count(drivers_.begin(), drivers_.end(), driver) > 0;
            if (!driver || known || count_ == most_drivers)
                continue;
            const ContextDescription description;
            if (create_context_.succeeds(driver, &description, &contexts_[count_]))
                drivers_[count_++] = driver;
            else
                complete = false;
        }
        drivers_listed_ = complete;
    }

    DriverFunction<int(std::uint32_t *count, void **drivers)> get_drivers_;
    DriverFunction<int(void *driver, const ContextDescription *, void **context)> create_context_;
    DriverFunction<int(void *context, const void *, Properties *, void **device)> get_properties_;
    std::mutex mutex_;
    Handles drivers_ = {};
    Handles contexts_ = {}; // the first count_ are read without the mutex
    std::atomic<std::uint32_t> count_ = 0;
    std::atomic<bool> drivers_listed_ = false;
};

CudaDriver cuda_driver;
HsaDriver hsa_driver;
LevelZeroLoader level_zero_loader;

// It looks again whenever any library has been loaded.
void find_gpu_drivers() {
    static std::atomic<unsigned long long> loads_seen;
    unsigned long long loads = 0;
    dl_iterate_phdr(
        [](dl_phdr_info *object, std::size_t, void *count) {
            *static_cast<unsigned long long *>(count) = object->dlpi_adds;
            return 1;
        },
        &loads);
    if (loads == loads_seen)
        return;
    cuda_driver.find();
    hsa_driver.find();
    level_zero_loader.find();
    loads_seen = loads;
}

// Intel's GPUs have only the render nodes that every graphics card has. The one that is built into
// a processor is always at the same PCI address.
bool has_discrete_intel_gpu() {
    constexpr int first_render_node = 128;
    constexpr int render_nodes = 64;
    for (int node = first_render_node; node < first_render_node + render_nodes; node++) {
        char path[64];
        std::snprintf(path, sizeof path, "/sys/class/drm/renderD%d/device/uevent", node);
        const int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        char text[1024] = "";
        const bool readable = read(file, text, sizeof text - 1) > 0;
        close(file);
        if (readable && std::strstr(text, "PCI_ID=8086:") &&
            !std::strstr(text, "PCI_SLOT_NAME=0000:00:02.0"))
            return true;
    }
    return false;
}

} // namespace

bool may_use_gpus() noexcept {
    static const bool possible = [] {
        find_gpu_drivers();
        return cuda_driver.found() || hsa_driver.found() || level_zero_loader.found() ||
               access("/dev/nvidiactl", F_OK) == 0 || access("/dev/kfd", F_OK) == 0 ||
               has_discrete_intel_gpu();
    }();
    return possible;
}

bool is_device_memory(const void *address) noexcept {
    if (!may_use_gpus())
        return false;
    find_gpu_drivers();
    return cuda_driver.owns(address) || hsa_driver.owns(address) || level_zero_loader.owns(address);
}

} // namespace radixrank
