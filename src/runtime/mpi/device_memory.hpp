// Tells GPU memory from the host's, through the runtime that the program itself has loaded.
#pragma once

namespace radixrank {

// Whether the node has NVIDIA's or AMD's driver or a discrete Intel GPU, or the process a GPU
// runtime. It does not change.
bool may_use_gpus() noexcept;

// It never loads or starts a runtime.
bool is_device_memory(const void *address) noexcept;

} // namespace radixrank
