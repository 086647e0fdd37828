// The parts of the shim that need no MPI.
#include "unit/helpers.hpp"

#include <climits>
#include <cstring>
#include <thread>

#include <dlfcn.h>

extern "C" {
#include "shim/callbacks.h"
#include "shim/loaded_objects.h"
#include "shim/lookup.h"
#include "shim/message.h"
#include "shim/mpi_library.h"
#include "shim/variables.h"
#include "shim/world.h"

rr_entry rr_entries[1];
const size_t rr_entry_count = 0;

void *rr_mpi_function(const char *name) { return rr_find_next(name); }
void *rr_mpi_variable(const char *name) { return rr_find_variable(name); }
}

namespace radixrank {
namespace {

// A world of handle 1, with handle 2 behind it.
class Shim : public testing::Test {
protected:
    Shim() {
        rr_world = {.real = 1,
                    .handle_bits = UINTPTR_MAX,
                    .reordered = 2,
                    .fortran_real = 11,
                    .fortran_reordered = 12,
                    .active = true};
        swapping.swap_bits = 1 ^ 2;
        swapping.wraps_callbacks = true;
    }
    ~Shim() override { rr_world = {}; }

    template <class Function>
    Function *wrapped(Function *callback, rr_callback_kind kind) {
        return reinterpret_cast<Function *>(
            rr_callback(&swapping, reinterpret_cast<rr_word>(callback), kind));
    }

    rr_entry swapping = {};
    rr_entry profiled = {};
};

rr_word handle_seen;
void *last_argument_seen;

int by_value(rr_word comm, int, void *, void *, void *, void *last) {
    handle_seen = comm;
    last_argument_seen = last;
    return 42;
}

int by_pointer(rr_word *comm) {
    handle_seen = *comm;
    return 0;
}

int from_fortran(int *comm) { return *comm; }

TEST_F(Shim, OnlyTheWorldIsSwapped) {
    EXPECT_EQ(rr_swap(&swapping, 1U), 2U);
    EXPECT_EQ(rr_swap(&swapping, 3U), 3U);
    EXPECT_EQ(rr_swap(&profiled, 1U), 1U);
    EXPECT_EQ(rr_unswap(2U), 1U);
    const int world = 11;
    const auto address = reinterpret_cast<rr_word>(&world);
    EXPECT_EQ(*reinterpret_cast<const int *>(rr_fortran_swap(&swapping, address)), 12);
    EXPECT_EQ(rr_fortran_swap(&profiled, address), address);
}

TEST_F(Shim, TheUpperHalfOfAWordCountsOnlyIfHandlesArePointers) {
    const rr_word upper_half = ~rr_word{UINT_MAX};
    EXPECT_EQ(rr_swap(&swapping, upper_half | 1), upper_half | 1);
    rr_world.handle_bits = UINT_MAX;
    EXPECT_EQ(static_cast<unsigned>(rr_swap(&swapping, upper_half | 1)), 2U);
}

TEST_F(Shim, CallbacksSeeTheWorldThatTheProgramKnows) {
    EXPECT_EQ(wrapped(by_value, RR_ATTRIBUTE_CALLBACK)(2U, 0, nullptr, nullptr, nullptr, this), 42);
    EXPECT_EQ(handle_seen, 1U);
    EXPECT_EQ(last_argument_seen, this);
    wrapped(by_value, RR_ATTRIBUTE_CALLBACK)(3U, 0, nullptr, nullptr, nullptr, nullptr);
    EXPECT_EQ(handle_seen, 3U);

    rr_word reordered = 2U;
    wrapped(by_pointer, RR_HANDLER)(&reordered);
    EXPECT_EQ(handle_seen, 1U);
    EXPECT_EQ(reordered, 2U) << "MPI's own variable must stay as it is";
    int fortran = 12;
    EXPECT_EQ(wrapped(from_fortran, RR_FORTRAN_HANDLE)(&fortran), 11);
}

TEST_F(Shim, ACallbackTakesOneTrampolineAndNoneOnItsWayToAProfiler) {
    EXPECT_NE(wrapped(by_value, RR_ATTRIBUTE_CALLBACK), by_value);
    EXPECT_EQ(wrapped(by_value, RR_ATTRIBUTE_CALLBACK), wrapped(by_value, RR_ATTRIBUTE_CALLBACK));
    EXPECT_EQ(rr_callback(&swapping, 0, RR_ATTRIBUTE_CALLBACK), 0U);
    const auto callback = reinterpret_cast<rr_word>(by_value);
    EXPECT_EQ(rr_callback(&profiled, callback, RR_ATTRIBUTE_CALLBACK), callback);
}

template <int number>
int numbered(rr_word comm, int, void *, void *, void *, void *last) {
    by_value(comm, 0, nullptr, nullptr, nullptr, last);
    return number;
}

template <int... number>
auto numbered_callbacks(std::integer_sequence<int, number...>) {
    return std::array{numbered<number>...};
}

TEST_F(Shim, SoDoAnyNumberOfThem) {
    int number = 0;
    for (auto *callback : numbered_callbacks(std::make_integer_sequence<int, 1100>())) {
        EXPECT_EQ(wrapped(callback, RR_ATTRIBUTE_CALLBACK)(2U, 0, nullptr, nullptr, nullptr, this),
                  number++);
        ASSERT_EQ(handle_seen, 1U) << number;
        ASSERT_EQ(std::exchange(last_argument_seen, nullptr), this);
    }
}

TEST_F(Shim, OnlyAHandlerThatMpiItselfRunsCountsAsTheThreadsLatest) {
    static int (*handler)(rr_word *);
    handler = wrapped(by_pointer, RR_HANDLER);
    rr_word comm = 3;
    handler(&comm);
    const unsigned long first = rr_handler_calls.latest_in_this_thread();
    EXPECT_EQ(first, *rr_handler_calls.count);
    std::thread(handler, &comm).join();
    wrapped(+[](rr_word own) { return handler(&own); }, RR_ATTRIBUTE_CALLBACK)(comm);
    EXPECT_EQ(*rr_handler_calls.count, first + 2);
    EXPECT_EQ(rr_handler_calls.latest_in_this_thread(), first);
}

TEST_F(Shim, MessagesLookLikeCoresAndHaveABoundedLength) {
    testing::internal::CaptureStderr();
    rr_say("rank %d failed.\nTry \x1b\xc2\x9b\x9bé.", 3);
    const std::string from_shim = testing::internal::GetCapturedStderr();
    testing::internal::CaptureStderr();
    say("rank 3 failed.\nTry \x1b\xc2\x9b\x9bé.");
    EXPECT_EQ(from_shim, testing::internal::GetCapturedStderr());
    EXPECT_EQ(from_shim, "radixrank: rank 3 failed.\n           Try \\x1b\\xc2\\x9b\\x9bé.\n");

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
    setenv("RADIXRANK_SITE_CONFIG", "site.cfg", 1);
    EXPECT_FALSE(rr_has_settings());
    unsetenv("RADIXRANK_SITE_CONFIG");
}

TEST_F(Shim, LookupsLeaveNoErrorBehind) {
    EXPECT_EQ(rr_mpi_library(), nullptr);
    EXPECT_EQ(dlerror(), nullptr);
    const void *in_hwloc = rr_find_next("hwloc_topology_init");
    EXPECT_NE(std::strstr(rr_object_path(in_hwloc), "libhwloc"), nullptr);
    EXPECT_TRUE(rr_file_defines(in_hwloc, "hwloc_topology_load"));
    EXPECT_FALSE(rr_file_defines(in_hwloc, "malloc")) << "it only uses that";
    EXPECT_FALSE(rr_is_linked());
}

TEST_F(Shim, AnObjectDefinesEachOfItsOwnSymbolsAndNoneThatItOnlyUses) {
    int checked = 0;
    const auto check_hwloc = [](const rr_object *object, void *count) {
        if (!std::strstr(object->mapping->dlpi_name, "libhwloc"))
            return false;
        for (size_t i = 1; i < rr_symbol_count(object); i++, ++*static_cast<int *>(count)) {
            const char *name = object->names + object->symbols[i].st_name;
            EXPECT_EQ(rr_object_defines(object, name), object->symbols[i].st_shndx != SHN_UNDEF)
                << name;
        }
        return true;
    };
    EXPECT_TRUE(rr_any_object(check_hwloc, &checked));
    EXPECT_GT(checked, 200);
}

} // namespace
} // namespace radixrank
