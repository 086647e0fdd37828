// The parts of the shim that need no MPI.
#include "abi/mpi_family.h"
#include "unit/helpers.hpp"

#include <cstring>

#include <dlfcn.h>

extern "C" {
#include "shim/callbacks.h"
#include "shim/compatibility.h"
#include "shim/lookup.h"
#include "shim/message.h"
#include "shim/presence_check.h"
#include "shim/world.h"

rr_entry rr_entries[1];
const size_t rr_entry_count = 0;
}

namespace radixrank {
namespace {

MPI_Comm handle(std::uintptr_t number) { return (MPI_Comm)number; }

// A world of handle 1, with handle 2 behind it.
class Shim : public testing::Test {
protected:
    Shim() {
        rr_world = {.active = true,
                    .real = handle(1),
                    .reordered = handle(2),
                    .fortran_real = 11,
                    .fortran_reordered = 12};
        swapping.from = profiled.from = profiled.to = handle(1);
        swapping.to = handle(2);
    }
    ~Shim() override { rr_world = {}; }

    template <class Function>
    Function *wrapped(Function *callback, rr_callback_kind kind) {
        return reinterpret_cast<Function *>(
            rr_callback(&swapping, reinterpret_cast<rr_function>(callback), kind));
    }

    rr_entry swapping = {};
    rr_entry profiled = {};
};

MPI_Comm handle_seen;
void *last_argument_seen;

int by_value(MPI_Comm comm, int, void *, void *, void *, void *last) {
    handle_seen = comm;
    last_argument_seen = last;
    return 42;
}

int by_pointer(MPI_Comm *comm) {
    handle_seen = *comm;
    return 0;
}

int from_fortran(MPI_Fint *comm) { return *comm; }

TEST_F(Shim, OnlyTheWorldIsSwapped) {
    EXPECT_EQ(rr_swap(&swapping, handle(1)), handle(2));
    EXPECT_EQ(rr_swap(&swapping, handle(3)), handle(3));
    EXPECT_EQ(rr_swap(&profiled, handle(1)), handle(1));
    EXPECT_EQ(rr_unswap(handle(2)), handle(1));
    MPI_Fint world = 11;
    EXPECT_EQ(*rr_fortran_swap(&swapping, &world), 12);
    EXPECT_EQ(*rr_fortran_swap(&profiled, &world), 11);
}

TEST_F(Shim, CallbacksSeeTheWorldThatTheProgramKnows) {
    EXPECT_EQ(wrapped(by_value, RR_HANDLE)(handle(2), 0, nullptr, nullptr, nullptr, this), 42);
    EXPECT_EQ(handle_seen, handle(1));
    EXPECT_EQ(last_argument_seen, this);
    wrapped(by_value, RR_HANDLE)(handle(3), 0, nullptr, nullptr, nullptr, nullptr);
    EXPECT_EQ(handle_seen, handle(3));

    MPI_Comm reordered = handle(2);
    wrapped(by_pointer, RR_HANDLE_POINTER)(&reordered);
    EXPECT_EQ(handle_seen, handle(1));
    EXPECT_EQ(reordered, handle(2)) << "MPI's own variable must stay as it is";
    MPI_Fint fortran = 12;
    EXPECT_EQ(wrapped(from_fortran, RR_FORTRAN_HANDLE)(&fortran), 11);
}

TEST_F(Shim, ACallbackTakesOneTrampolineAndOnlyIfTheWorldIsSwapped) {
    EXPECT_NE(wrapped(by_value, RR_HANDLE), by_value);
    EXPECT_EQ(wrapped(by_value, RR_HANDLE), wrapped(by_value, RR_HANDLE));
    EXPECT_EQ(rr_callback(&swapping, nullptr, RR_HANDLE), nullptr);
    const auto callback = reinterpret_cast<rr_function>(by_value);
    EXPECT_EQ(rr_callback(&profiled, callback, RR_HANDLE), callback);
}

TEST_F(Shim, MessagesLookLikeCoresAndHaveABoundedLength) {
    testing::internal::CaptureStderr();
    rr_say("rank %d failed.\nTry again.", 3);
    const std::string from_shim = testing::internal::GetCapturedStderr();
    testing::internal::CaptureStderr();
    say("rank 3 failed.\nTry again.");
    EXPECT_EQ(from_shim, testing::internal::GetCapturedStderr());
    EXPECT_EQ(from_shim, "radixrank: rank 3 failed.\n           Try again.\n");

    testing::internal::CaptureStderr();
    rr_say("%s", std::string(5000, '\n').c_str());
    EXPECT_LE(testing::internal::GetCapturedStderr().size(), 4096U);
}

TEST_F(Shim, AnEmptyVariableIsNoSetting) {
    ASSERT_FALSE(rr_has_settings()) << "unset the RADIXRANK_ variables";
    setenv("radixrank_order", "", 1);
    EXPECT_FALSE(rr_has_settings());
    setenv("radixrank_order", "spread", 1);
    EXPECT_TRUE(rr_has_settings());
    unsetenv("radixrank_order");
}

TEST_F(Shim, LookupsLeaveNoErrorBehind) {
    EXPECT_FALSE(rr_has_real_mpi());
    EXPECT_EQ(dlerror(), nullptr);
    const void *in_hwloc = rr_find_next("hwloc_topology_init");
    EXPECT_NE(std::strstr(rr_object_path(in_hwloc), "libhwloc"), nullptr);
    EXPECT_TRUE(rr_object_defines(in_hwloc, "hwloc_topology_load"));
    EXPECT_FALSE(rr_object_defines(in_hwloc, "malloc")) << "it only uses that";
    EXPECT_FALSE(rr_is_linked());
}

} // namespace
} // namespace radixrank
