#include "core/base/file.hpp"
#include "core/base/folder.hpp"
#include "core/recording/recording.hpp"
#include "core/recording/recording_folder.hpp"
#include "unit/helpers.hpp"

#include <csignal>

#include <sys/wait.h>
#include <unistd.h>

namespace radixrank {
namespace {

// Its matrices and its index each say who wrote it.
void write_as(int writer, const std::string &folder) {
    Recording recording;
    recording.traffic = {2, {{0, 1, 1.0 * writer, 1.0 * writer}}};
    recording.collective_traffic.ranks = recording.gpu_traffic.ranks = 2;
    recording.usage = {{0, 0}, {0, 0}, {0, 0}};
    write_recording(
        folder, recording,
        {{layout_of("2"), Map::identity(2)}, "none", {.program = "a"}, "mpich", 1.0 * writer});
}

void expect_one_writers(const std::string &folder) {
    const Recording read = read_recording(folder, 2);
    EXPECT_TRUE(read.job && read.traffic.flows.at(0).bytes == read.job->seconds);
}

std::vector<pid_t> start_writers(const std::string &folder, int recordings_each) {
    std::vector<pid_t> writers;
    for (int writer = 1; writer <= 4; writer++) {
        writers.push_back(fork());
        if (writers.back() != 0)
            continue;
        try {
            for (int i = 0; i < recordings_each; i++)
                write_as(100 * i + writer, folder);
        } catch (const Error &) {
            _exit(1);
        }
        _exit(0);
    }
    return writers;
}

TEST(RecordingFolder, JobsThatEndTogetherLeaveOneWholeRecordingInPlainFiles) {
    const Scratch scratch;
    const std::string folder = scratch.path("rec");
    write_as(9, folder);
    for (int trial = 0; trial < 10; trial++) {
        for (const pid_t writer : start_writers(folder, 2)) {
            int status = 0;
            while (waitpid(writer, &status, WNOHANG) == 0)
                expect_one_writers(folder);
            EXPECT_EQ(status, 0);
        }
        EXPECT_EQ(names_starting_with(folder, "."), std::vector<std::string>());
        expect_one_writers(folder);
    }
}

TEST(RecordingFolder, NoFileOfTheUsersIsReplacedForHavingOneOfOurNames) {
    for (const auto &name : recording_file_names()) {
        const Scratch scratch;
        const std::string path = scratch.file(name, "mine");
        EXPECT_REFUSED(write_as(1, scratch.path("")), "is not a file of radixrank's");
        EXPECT_FALSE(remove_recording(scratch.path("")));
        EXPECT_EQ(all_names_in(scratch.path("")), Words{name});
        EXPECT_EQ(read_system_file(path), "mine");
    }
}

TEST(RecordingFolder, WritersMayBeKilledAtAnyMoment) {
    const Scratch scratch;
    const std::string folder = scratch.path("rec");
    std::mt19937 random(1);
    write_as(9, folder);
    for (int trial = 0; trial < 20; trial++) {
        for (const pid_t writer : start_writers(folder, 1000)) {
            usleep(random() % 10000);
            kill(writer, SIGKILL);
            waitpid(writer, nullptr, 0);
        }
        expect_one_writers(folder);
    }
    for (const auto &name : names_starting_with(folder, "."))
        std::filesystem::last_write_time(
            folder + "/" + name, std::filesystem::last_write_time(folder) - std::chrono::hours(2));
    write_as(9, folder);
    EXPECT_EQ(names_starting_with(folder, "."), std::vector<std::string>());
}

} // namespace
} // namespace radixrank
